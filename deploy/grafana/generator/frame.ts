// What every dashboard has round its panels: variables, links and the grid.
/* eslint-disable @typescript-eslint/no-deprecated -- older Grafanas cannot read the newer form */
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";

import { DATASOURCE, inPlainSight, type Panel } from "./panels";

const GRID_COLUMNS = 24;

export interface Page {
  /** Names the file, and after `redoubt-` the address. */
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** The panels of a row share its width equally. */
  readonly rows: readonly (readonly Panel[])[];
  readonly showsGenerators?: boolean;
  readonly showsStages?: boolean;
}

// "All" stands for the instances listed, not for any: other programs have process_* series too.
function instances(name: string, label: string, metric: string): dashboard.QueryVariableBuilder {
  return new dashboard.QueryVariableBuilder(name)
    .label(label)
    .datasource(DATASOURCE)
    .query(`label_values(${metric}, instance)`)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc)
    .multi(true)
    .includeAll(true)
    .current({ text: "All", value: "$__all" });
}

function game(): dashboard.QueryVariableBuilder {
  return new dashboard.QueryVariableBuilder("game")
    .label("Stages of")
    .datasource(DATASOURCE)
    .query("label_values(redoubt_game_matches, game)")
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .current({ text: "defense", value: "defense" });
}

export function build(page: Page): dashboard.Dashboard {
  const others = new dashboard.DashboardLinkBuilder("Redoubt")
    .type(dashboard.DashboardLinkType.Dashboards)
    .tags(["redoubt"])
    .includeVars(true)
    .keepTime(true);
  const builder = new dashboard.DashboardBuilder(`Redoubt: ${page.title}`)
    .uid(`redoubt-${page.name}`)
    .description(page.description)
    .tags(["redoubt"])
    .time({ from: "now-30m", to: "now" })
    .refresh("10s")
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .link(inPlainSight(others))
    .withVariable(
      new dashboard.DatasourceVariableBuilder("datasource").label("Data source").type("prometheus"),
    )
    .withVariable(instances("instance", "Server", "redoubt_build_info"));
  if (page.showsStages) builder.withVariable(game());
  if (page.showsGenerators) {
    // A run that starts after the page was opened has to show.
    builder.withVariable(
      instances("generator", "Generator", "redoubt_loadtest_clients").allValue(".*"),
    );
  }

  let id = 0;
  for (const row of page.rows) {
    for (const panel of row) {
      const width = GRID_COLUMNS / row.length;
      builder.withPanel(panel.id(++id).datasource(DATASOURCE).span(width));
    }
  }
  return builder.build();
}
