// What the match's script asks of the players, and how far they have got.
import type { Objective } from "redoubt-client/defense";
import { element, fillIn, showRows } from "../../../engine/ui/dom";
import type { DefenseState } from "../state";

/** The style sheet shows one of the lists: that at the left, or on a phone that at the top. */
export function showObjectives({ mode, match }: DefenseState): void {
  const { objectives } = mode.current;
  for (const list of [element("#objectives"), element("#top-objectives")]) {
    list.hidden = objectives.length === 0 || match.over;
    showRows(list, "#objective", objectives, showObjective);
  }
}

function showObjective(row: HTMLElement, { text, progress }: Objective): void {
  fillIn(row, { text });
  const gauge = element(".gauge", row);
  gauge.hidden = progress === null;
  gauge.style.setProperty("--full", String(progress ?? 0));
  gauge.setAttribute("aria-valuenow", String(Math.round(100 * (progress ?? 0))));
}
