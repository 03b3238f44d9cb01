// Where a tick's time goes, and how well it spreads over the pool.
import type { Page } from "./frame";
import { againstBudget, chart, heat } from "./panels";
import { BUDGET_S, STAGE, TICK, mean, named, percentiles, perSecond } from "./queries";
import { quantile, total, workerUse } from "./queries";

const LARGE_ONLY = "Empty unless a large match runs on several threads.";

export const stagesAgainstBudget = () =>
  againstBudget({
    title: "Stages against the budget",
    description:
      "Each stage's mean time in one match's tick. Stages of a large match overlap, so their " +
      "stack can be taller than the tick.",
    stacked: true,
    queries: [named("{{stage}}", mean(STAGE, "stage"))],
  });

const whole = [
  stagesAgainstBudget(),
  heat({
    title: "Tick times",
    description: "Every tick of every match. Small and large matches show as separate bands.",
    unit: "s",
    histogram: TICK,
  }),
  chart({
    title: "Whole updates",
    description: "A tick with its messages, its hash each second and the copy for a checkpoint.",
    unit: "s",
    limit: BUDGET_S,
    queries: percentiles("redoubt_update_duration_seconds"),
  }),
];

const stages = [
  chart({
    title: "Time in each stage",
    description:
      "Seconds a second, over all matches: about the cores that it takes when matches are small. " +
      "A regression widens one band.",
    unit: "short",
    stacked: true,
    queries: [named("{{stage}}", perSecond(`${STAGE}_sum`, "stage"))],
  }),
  chart({
    title: "Stages, p99",
    description: "Shows the stage behind rare slow ticks, which a mean hides.",
    unit: "s",
    limit: BUDGET_S,
    queries: [named("{{stage}}", quantile(0.99, STAGE, "stage"))],
  }),
];

const GAME_TICK = "redoubt_game_tick_duration_seconds";

const games = [
  chart({
    title: "Matches by game",
    description: "In any state, including private ones.",
    unit: "short",
    stacked: true,
    queries: [named("{{game}}", total("redoubt_game_matches", "game"))],
  }),
  chart({
    title: "Time in each game",
    description: "Seconds of ticks a second, over all of a game's matches.",
    unit: "short",
    stacked: true,
    queries: [named("{{game}}", perSecond(`${GAME_TICK}_sum`, "game"))],
  }),
  chart({
    title: "Ticks by game, p99",
    description: "Choose the slow game above to see its stages.",
    unit: "s",
    limit: BUDGET_S,
    queries: [named("{{game}}", quantile(0.99, GAME_TICK, "game"))],
  }),
];

const pace = [
  chart({
    title: "Tick lateness",
    description:
      "From when a tick was due until it began. If it is high while ticks are short, there are " +
      "too many matches, or the process is not getting the CPU.",
    unit: "s",
    limit: BUDGET_S,
    queries: percentiles("redoubt_tick_lateness_seconds"),
  }),
  chart({
    title: "Worker use",
    description: "The share of the pool's time that goes on matches.",
    unit: "percentunit",
    limit: 0.8,
    queries: [named("{{instance}}", workerUse("instance"))],
  }),
  chart({
    title: "Navmesh tiles rebuilt",
    description: "Building, selling and wrecks cause these. They set the navmesh stage's time.",
    unit: "cps",
    queries: [named("tiles", perSecond("redoubt_tiles_rebuilt_total"))],
  }),
];

const pool = [
  chart({
    title: "Barrier wait",
    description: `Time that threads had no task of a tick, added up over the pool. ${LARGE_ONLY}`,
    unit: "s",
    queries: percentiles("redoubt_barrier_wait_seconds"),
  }),
  chart({
    title: "Partition imbalance",
    description:
      "The longest task over the mean one, in the heaviest stage that was split. It is high " +
      `when the horde is packed into few partitions. ${LARGE_ONLY}`,
    unit: "suffix:×",
    queries: percentiles("redoubt_partition_imbalance_ratio"),
  }),
];

export const tickAnatomy: Page = {
  name: "tick-anatomy",
  title: "tick anatomy",
  description: "Where a tick's time goes, and how well it spreads over the pool.",
  rows: [whole, stages, games, pace, pool],
  showsStages: true,
};
