// Whether the server keeps up, and if not, whether it is the tick, the network or the disk.
import type { Page } from "./frame";
import { MATCHES_BY_COST, againstBudget, chart, figure } from "./panels";
import { BUDGET_S, COMMAND, COMMAND_LIMIT_S, COMMAND_PHASE, LATE_SHARE } from "./queries";
import { ROUND_TRIP, ROUND_TRIP_LIMIT_S, SYNC_LIMIT_S, TICK, mean, named } from "./queries";
import { percentiles, perSecond, quantile, series, total, workerUse } from "./queries";

const EACH = "{{instance}}";
const PERIODS = perSecond("redoubt_cpu_periods_total", "instance");
const THROTTLED = perSecond("redoubt_cpu_throttled_periods_total", "instance");
// Not only the chosen servers: one that has long been down is no longer among the choices.
const UP = 'up{job="redoubt"}';
const SLOWEST = series("redoubt_slowest_match_update_seconds");
const SLOWEST_STAGES = series("redoubt_slowest_match_stage_seconds");
const SYNC = mean("redoubt_journal_sync_seconds", "instance");
const SYNC_P99 = quantile(0.99, "redoubt_journal_sync_seconds", "instance");
const NOT_DURABLE = perSecond("redoubt_commands_not_durable_total", "instance");
const LEASE = series("redoubt_cluster_lease_held");
const WITH_LEASE = `and on (instance) ${LEASE} == 1`;
// A server with no lease may be far behind on what it knows of the others.
const LIVE_SERVERS = `max(${series("redoubt_cluster_servers")} ${WITH_LEASE})`;
const UNOWNED = `max(${series("redoubt_cluster_unowned_matches")} ${WITH_LEASE})`;
const NO_LEASE = `sum(1 - ${LEASE})`;
const IN_CLUSTER = `and on (instance) ${LEASE}`;
const WHICH_MATCH = "The log names it, and it heads `redoubt admin matches` and the admin page.";

// Each takes the worst server, so that healthy ones cannot hide it.
const causes = [
  figure({
    title: "Servers down",
    description: "Of all that Prometheus scrapes as the job `redoubt`.",
    unit: "short",
    expr: `sum(1 - ${UP})`,
    limit: 1,
  }),
  figure({
    title: "Commands, p99",
    description: "From a command's arrival until its answer is written, on the worst server.",
    unit: "s",
    expr: `max(${quantile(0.99, COMMAND, "instance")})`,
    limit: COMMAND_LIMIT_S,
  }),
  figure({
    title: "Tick: slowest match",
    description: `Its mean update, which has 33.3 ms. ${WHICH_MATCH}`,
    unit: "s",
    expr: `max(${SLOWEST})`,
    limit: BUDGET_S,
  }).links([MATCHES_BY_COST]),
  figure({
    title: "Network: round trip",
    description: "The median over the clients of the worst server.",
    unit: "s",
    expr: `max(${quantile(0.5, ROUND_TRIP, "instance")})`,
    limit: ROUND_TRIP_LIMIT_S,
  }),
  figure({
    title: "Disk: journal sync",
    description: "The mean write and sync on the worst server. Answers wait for it.",
    unit: "s",
    expr: `max(${SYNC})`,
    limit: SYNC_LIMIT_S,
  }),
  figure({
    title: "Answers not durable",
    description: "The share that stopped waiting for the disk, on the worst server.",
    unit: "percentunit",
    expr: `max(${NOT_DURABLE} / ${perSecond("redoubt_commands_total", "instance")})`,
    limit: 0.01,
  }),
];

const slowest = [
  chart({
    title: "Where a command's time goes",
    description:
      "The mean of each phase: waiting for its tick, the tick, the journal's sync (storage), " +
      "and sending the answer. The link's round trip comes on top.",
    unit: "s",
    stacked: true,
    queries: [named("{{phase}}", mean(COMMAND_PHASE, "phase"))],
  }),
  againstBudget({
    title: "Slowest match",
    description: `Its mean update over a second, the worst of the last 15. ${WHICH_MATCH}`,
    queries: [named(EACH, SLOWEST)],
  }).links([MATCHES_BY_COST]),
  againstBudget({
    title: "Stages of the slowest match",
    description: "Stages of a large match overlap, so their stack can be taller than its tick.",
    stacked: true,
    queries: [
      named(
        "{{stage}}",
        `sum by (stage) (${SLOWEST_STAGES} > 0 and on (instance) topk(1, ${SLOWEST}))`,
      ),
    ],
  }).links([MATCHES_BY_COST]),
];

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

const storage = [
  chart({
    title: "Journal sync",
    description: "Each write and sync of the journal.",
    unit: "s",
    limit: SYNC_LIMIT_S,
    queries: [named(`${EACH} mean`, SYNC), named(`${EACH} p99`, SYNC_P99)],
  }),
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
];

const servers = [
  chart({
    title: "Up",
    description: "1 while a server answers Prometheus, and 0 while it does not.",
    unit: "short",
    queries: [named(EACH, UP)],
  }),
  chart({
    title: "Recoveries",
    description:
      "Matches that the running servers found at their start or took over. `checkpoint` may have " +
      "lost commands, and `set_aside` could not be resumed.",
    unit: "short",
    stacked: true,
    queries: [named("{{outcome}}", total("redoubt_recoveries_total", "outcome"))],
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

// These two rows are blank without a database.
const clusterFigures = [
  figure({
    title: "Cluster: servers",
    description: "Those that hold a lease in the database. Blank without a cluster.",
    unit: "short",
    expr: LIVE_SERVERS,
  }),
  figure({
    title: "Leases lost",
    description: "Servers that run no match, because they cannot reach the database.",
    unit: "short",
    expr: NO_LEASE,
    limit: 1,
  }),
  figure({
    title: "Matches with no owner",
    description: "Their players wait until a server with room takes them over.",
    unit: "short",
    expr: UNOWNED,
    limit: 1,
  }),
  figure({
    title: "Database: commit time",
    description: "The mean commit of the journals on the worst server. Answers wait for it.",
    unit: "s",
    expr: `max(${SYNC} ${IN_CLUSTER})`,
    limit: SYNC_LIMIT_S,
  }),
];

const cluster = [
  chart({
    title: "Leases",
    description: "Servers with a lease, and servers that answer Prometheus but have none.",
    unit: "short",
    queries: [named("held", LIVE_SERVERS), named("lost", NO_LEASE)],
  }),
  chart({
    title: "Hand-overs",
    description:
      "Matches that a server gave up in a drain (released), took over (claimed), or found " +
      "taken after its lease had lapsed (lost). A crash shows only as claims.",
    unit: "cps",
    queries: [named("{{kind}}", perSecond("redoubt_cluster_handovers_total", "kind"))],
  }),
  chart({
    title: "Relayed clients",
    description: "Connected to this server, and playing a match on another.",
    unit: "short",
    queries: [named(EACH, series("redoubt_relayed_clients"))],
  }),
  chart({
    title: "Database commits",
    description: "The time of each commit of a server's journals, with the round trip.",
    unit: "s",
    limit: SYNC_LIMIT_S,
    queries: [
      named(`${EACH} mean`, `${SYNC} ${IN_CLUSTER}`),
      named(`${EACH} p99`, `${SYNC_P99} ${IN_CLUSTER}`),
    ],
  }),
];

export const overview: Page = {
  name: "overview",
  title: "overview",
  description: "Whether the server keeps up, and if not, whether it is tick, network or disk.",
  rows: [causes, figures, slowest, load, machine, storage, servers, clusterFigures, cluster],
};
