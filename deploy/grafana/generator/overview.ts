// Whether the server keeps up, and how much room is left.
import type { Page } from "./frame";
import { againstBudget, chart, figure } from "./panels";
import { BUDGET_S, LATE_SHARE, TICK, named, percentiles, perSecond } from "./queries";
import { quantile, series, total, workerUse } from "./queries";

const EACH = "{{instance}}";
const PERIODS = perSecond("redoubt_cpu_periods_total", "instance");
const THROTTLED = perSecond("redoubt_cpu_throttled_periods_total", "instance");

const figures = [
  figure({
    title: "Matches",
    description: "In any state, private ones included.",
    unit: "short",
    expr: total("redoubt_matches"),
  }),
  figure({
    title: "Clients",
    description: "Players and spectators who are connected.",
    unit: "short",
    expr: total("redoubt_clients"),
  }),
  figure({
    title: "Tick, p99",
    description: "Of one match's tick. It has 33.3 ms.",
    unit: "s",
    expr: quantile(0.99, TICK),
    limit: BUDGET_S,
  }),
  figure({
    title: "Late ticks",
    description: "Skipped, or ended after the next was due. Keep it under 0.5%.",
    unit: "percentunit",
    expr: LATE_SHARE,
    limit: 0.005,
  }),
  figure({
    title: "Worker use",
    description: "The share of the pool's time that goes on matches. Above 80%, add capacity.",
    unit: "percentunit",
    expr: workerUse(),
    limit: 0.8,
  }),
  figure({
    title: "Journals failing",
    description: "Matches that a crash would lose, because their journal cannot be written.",
    unit: "short",
    expr: total("redoubt_journal_failing_matches"),
    limit: 1,
  }),
];

const load = [
  againstBudget({
    title: "Tick time",
    description: "One match's tick, against its budget. Tick anatomy shows where the time goes.",
    queries: percentiles(TICK),
  }),
  chart({
    title: "Late and skipped ticks",
    description:
      "A skipped tick is late too. Skipping starts five ticks behind, and slows the game.",
    unit: "cps",
    queries: [
      named("late", perSecond("redoubt_ticks_late_total")),
      named("skipped", perSecond("redoubt_ticks_skipped_total")),
    ],
  }),
  chart({
    title: "Entities",
    description: "In all matches. A vehicle is both an enemy and a body.",
    unit: "short",
    queries: [named("{{kind}}", total("redoubt_entities", "kind"))],
  }),
];

const machine = [
  chart({
    title: "CPU",
    description: "Cores that the whole process uses, beside the threads of its pool.",
    unit: "short",
    queries: [
      named(EACH, perSecond("process_cpu_seconds_total", "instance")),
      named(`${EACH} threads`, series("redoubt_threads")),
    ],
  }),
  chart({
    title: "CPU throttling",
    description:
      "The share of the cgroup's periods in which it used up its quota, and stood still. " +
      "It is 0 without a quota.",
    unit: "percentunit",
    limit: 0.05,
    queries: [named(EACH, `${THROTTLED} / clamp_min(${PERIODS}, 1)`)],
  }),
  chart({
    title: "Memory",
    description: "Resident. Under a level load it should be flat.",
    unit: "bytes",
    queries: [named(EACH, series("process_resident_memory_bytes"))],
  }),
  chart({
    title: "Open files",
    description: "Sockets and files, as a share of the process's limit.",
    unit: "percentunit",
    limit: 0.8,
    queries: [named(EACH, `${series("process_open_fds")} / ${series("process_max_fds")}`)],
  }),
];

const upkeep = [
  chart({
    title: "Journal lag",
    description: "The age of the oldest record not yet on disk: what a power cut would lose.",
    unit: "s",
    limit: 5,
    queries: [named(EACH, series("redoubt_journal_lag_seconds"))],
  }),
  chart({
    title: "Failed writes",
    description: "To the data folder. Look for a full disk.",
    unit: "cps",
    queries: [
      named("journals", perSecond("redoubt_journal_write_errors_total")),
      named("replays", perSecond("redoubt_replay_write_errors_total")),
    ],
  }),
  chart({
    title: "Replays kept",
    description: "Their size on disk.",
    unit: "bytes",
    queries: [named(EACH, series("redoubt_replay_bytes"))],
  }),
  chart({
    title: "Servers",
    description: "By version, and how many are draining. A step here dates a deployment.",
    unit: "short",
    queries: [
      named("version {{version}}", total("redoubt_build_info", "version")),
      named("draining", total("redoubt_draining")),
    ],
  }),
];

export const overview: Page = {
  name: "overview",
  title: "overview",
  description: "Whether the server keeps up, and how much room is left.",
  rows: [figures, load, machine, upkeep],
};
