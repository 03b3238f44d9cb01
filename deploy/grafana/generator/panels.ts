// The three kinds of panel. None can be made without a description and a unit.
import * as common from "@grafana/grafana-foundation-sdk/common";
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import * as heatmap from "@grafana/grafana-foundation-sdk/heatmap";
import * as prometheus from "@grafana/grafana-foundation-sdk/prometheus";
import * as stat from "@grafana/grafana-foundation-sdk/stat";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";

import { BUDGET_S, perSecond, type Query } from "./queries";

export type Panel = stat.PanelBuilder | timeseries.PanelBuilder | heatmap.PanelBuilder;

export const DATASOURCE = { type: "prometheus", uid: "${datasource}" };

interface Heading {
  readonly title: string;
  readonly description: string;
  /** Grafana's own ids. `cps` is counts a second. */
  readonly unit: "s" | "bytes" | "Bps" | "cps" | "percentunit" | "short" | "suffix:×";
}

function target(expr: string, index = 0): prometheus.DataqueryBuilder {
  return new prometheus.DataqueryBuilder()
    .refId(String.fromCharCode("A".charCodeAt(0) + index))
    .datasource(DATASOURCE)
    .expr(expr)
    .range();
}

function redAbove(limit: number | undefined): dashboard.ThresholdsConfigBuilder {
  return new dashboard.ThresholdsConfigBuilder()
    .mode(dashboard.ThresholdsMode.Absolute)
    .steps([
      { value: null, color: "green" },
      ...(limit === undefined ? [] : [{ value: limit, color: "red" }]),
    ]);
}

/** The SDK would tuck every link away in a menu. */
export function inPlainSight(link: dashboard.DashboardLinkBuilder) {
  const shown: Partial<dashboard.DashboardLink> = link.build();
  delete shown.placement;
  return { build: () => shown as dashboard.DashboardLink };
}

/** The address is that of the default ops listener, and of the tunnel in docs/administration.md. */
export const MATCHES_BY_COST = inPlainSight(
  new dashboard.DashboardLinkBuilder("Matches by cost, on the admin page")
    .type(dashboard.DashboardLinkType.Link)
    .url("http://127.0.0.1:7778/admin/")
    .targetBlank(true),
);

// Otherwise a missing value would be drawn in the green of a good one.
const NO_DATA: dashboard.SpecialValueMap = {
  type: dashboard.MappingType.SpecialValue,
  options: {
    match: dashboard.SpecialValueMatch.NullAndNan,
    result: { text: "No data", color: "text" },
  },
};

/** The value now, in red from `limit` up. A range would keep showing a dead server's last one. */
export function figure(spec: Heading & { expr: string; limit?: number }): Panel {
  return new stat.PanelBuilder()
    .title(spec.title)
    .description(spec.description)
    .unit(spec.unit)
    .height(4)
    .withTarget(target(spec.expr).instant())
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(["last"]))
    .mappings([NO_DATA])
    .graphMode(common.BigValueGraphMode.None)
    .colorMode(
      spec.limit === undefined ? common.BigValueColorMode.None : common.BigValueColorMode.Value,
    )
    .thresholds(redAbove(spec.limit));
}

interface Chart extends Heading {
  readonly queries: readonly Query[];
  /** A dashed line, which shows once the values come near it. */
  readonly limit?: number;
  readonly stacked?: boolean;
}

export function chart(spec: Chart): timeseries.PanelBuilder {
  const legend = new common.VizLegendOptionsBuilder()
    .showLegend(true)
    .displayMode(common.LegendDisplayMode.List)
    .placement(common.LegendPlacement.Bottom);
  const tooltip = new common.VizTooltipOptionsBuilder()
    .mode(common.TooltipDisplayMode.Multi)
    .sort(common.SortOrder.Descending);
  const panel = new timeseries.PanelBuilder()
    .title(spec.title)
    .description(spec.description)
    .unit(spec.unit)
    .height(8)
    .min(0)
    .targets(spec.queries.map((query, i) => target(query.expr, i).legendFormat(query.legend)))
    .colorScheme(new dashboard.FieldColorBuilder().mode(dashboard.FieldColorModeId.PaletteClassic))
    .showPoints(common.VisibilityMode.Never)
    .fillOpacity(spec.stacked ? 70 : 8)
    .legend(legend)
    .tooltip(tooltip);
  if (spec.stacked) {
    panel.stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal).group("A"));
  }
  if (spec.limit !== undefined) {
    const dashed = common.GraphThresholdsStyleMode.Dashed;
    panel
      .thresholds(redAbove(spec.limit))
      .thresholdsStyle(new common.GraphThresholdsStyleConfigBuilder().mode(dashed));
  }
  return panel;
}

/** A chart whose axis always reaches the tick's budget. */
export function againstBudget(spec: Omit<Chart, "unit" | "limit">): Panel {
  return chart({ ...spec, unit: "s", limit: BUDGET_S }).axisSoftMax(0.036);
}

/** One row of cells for each of the histogram's own buckets. */
export function heat(spec: Heading & { histogram: string }): Panel {
  const buckets = target(perSecond(`${spec.histogram}_bucket`, "le"))
    .format(prometheus.PromQueryFormat.Heatmap)
    .legendFormat("{{le}}");
  const colours = new heatmap.HeatmapColorOptionsBuilder()
    .mode(heatmap.HeatmapColorMode.Scheme)
    .scheme("Oranges")
    .fill("dark-orange")
    .exponent(0.5)
    .steps(64);
  return new heatmap.PanelBuilder()
    .title(spec.title)
    .description(spec.description)
    .height(8)
    .maxDataPoints(120)
    .withTarget(buckets)
    .calculate(false)
    .color(colours)
    .yAxis(new heatmap.YAxisConfigBuilder().unit(spec.unit))
    .cellValues(new heatmap.CellValuesBuilder().unit("cps"))
    .tooltip(new heatmap.HeatmapTooltipBuilder().mode(common.TooltipDisplayMode.Single));
}
