// What the load tester's bots see, beside what the server was doing at the time.
import type { Page } from "./frame";
import { chart, figure, heat } from "./panels";
import { LATE_SHARE, named, percentiles, perSecond, quantile, total, workerUse } from "./queries";
import { stagesAgainstBudget } from "./tick_anatomy";

const LATENCY = "redoubt_loadtest_command_latency_seconds";
const LATENCY_LIMIT_S = 0.1;

const count = (name: string) => `redoubt_loadtest_${name}_total`;
const rate = (name: string) => named(name.replace("_", " "), perSecond(count(name)));
const fault = (name: string, title: string, description: string) =>
  figure({ title, description, unit: "short", expr: total(count(name)), limit: 1 });

const figures = [
  figure({
    title: "Bots",
    description: "The generators' clients that are connected.",
    unit: "short",
    expr: total("redoubt_loadtest_clients"),
  }),
  figure({
    title: "Command latency, p99",
    description: "From when a command was due to be sent until its answer came.",
    unit: "s",
    expr: quantile(0.99, LATENCY),
    limit: LATENCY_LIMIT_S,
  }),
  figure({
    title: "Late ticks",
    description: "On the server: skipped, or ended after the next was due.",
    unit: "percentunit",
    expr: LATE_SHARE,
    limit: 0.005,
  }),
  fault("errors", "Errors", "Since the run began. A refused command is not an error."),
  fault("disconnects", "Disconnects", "Since the run began: those that no bot intended."),
  fault("desyncs", "Desyncs", "Since the run began: snapshots that failed their checksum."),
];

const latency = [
  chart({
    title: "Command latency",
    description: "Counted from when each command was due, so a stall of the server shows in full.",
    unit: "s",
    limit: LATENCY_LIMIT_S,
    queries: percentiles(LATENCY),
  }),
  heat({
    title: "Command latencies",
    description: "Every command. Each waits for its match's next tick, which is up to 33 ms.",
    unit: "s",
    histogram: LATENCY,
  }),
];

const bots = [
  chart({
    title: "Snapshot gap",
    description: "Between two snapshots to one bot. It should be 67 ms.",
    unit: "s",
    queries: percentiles("redoubt_loadtest_snapshot_gap_seconds"),
  }),
  chart({
    title: "Generator lag",
    description: "How late the generator acts. When this is high, the run measures the generator.",
    unit: "s",
    queries: percentiles("redoubt_loadtest_generator_lag_seconds"),
  }),
  chart({
    title: "Load",
    description: "What the bots send and get. It should stay level between ramps.",
    unit: "cps",
    queries: ["commands", "builds_accepted", "snapshots"].map(rate),
  }),
  chart({
    title: "Received",
    description: "WebSocket payload, by all bots.",
    unit: "Bps",
    queries: [rate("received_bytes")],
  }),
];

const server = [
  stagesAgainstBudget(),
  chart({
    title: "Server's worker use",
    description: "The share of the pool's time that goes on matches.",
    unit: "percentunit",
    limit: 0.8,
    queries: [named("{{instance}}", workerUse("instance"))],
  }),
  chart({
    title: "Server's memory",
    description: "Resident. In a soak it should be flat.",
    unit: "bytes",
    queries: [named("{{instance}}", total("process_resident_memory_bytes", "instance"))],
  }),
];

export const loadTest: Page = {
  name: "load-test",
  title: "load test",
  description: "What the load tester's bots see, beside what the server was doing at the time.",
  rows: [figures, latency, bots, server],
  showsGenerators: true,
  showsStages: true,
};
