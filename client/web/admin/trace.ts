// Times a match's next ticks, and shows each stage.
import { element, find, setText } from "../src/engine/ui/dom";
import { ask } from "./api";
import { say } from "./message";
import { type Row, Table, textOf } from "./table";

const stages = new Table<Row>(element("#stages"), {
  key: ({ stage }) => textOf(stage),
  columns: {
    stage: "Stage",
    mean_ms: "Mean, ms",
    p50_ms: "Median",
    p99_ms: "99th percentile",
    max_ms: "Longest",
    work_ms: "Work, all threads",
  },
});

export async function trace(match: string): Promise<void> {
  say(`Tracing ${match}…`);
  const file = await ask<{ summary: { ticks: number; stages: Row[] } }>("trace", { match });
  const link = find("#trace-file", HTMLAnchorElement);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file)], { type: "application/json" }));
  link.download = `${match}.trace.json`;
  setText(element("#trace-title"), `${file.summary.ticks} ticks of ${match}`);
  stages.show(file.summary.stages);
  element("#traced").hidden = false;
  say("");
}
