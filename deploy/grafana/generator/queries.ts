// The PromQL that the dashboards share. Every query follows the dashboard's variables.

export interface Query {
  readonly expr: string;
  readonly legend: string;
}

// The limits of deploy/alerts.yml.
export const BUDGET_S = 0.0333;
export const COMMAND_LIMIT_S = 0.1;
export const ROUND_TRIP_LIMIT_S = 0.25;
export const SYNC_LIMIT_S = 0.05;

export function named(legend: string, expr: string): Query {
  return { expr, legend };
}

/** The series of the chosen servers, or for the load tester's own, of the chosen generators. */
export function series(metric: string, ...matchers: string[]): string {
  const variable = metric.startsWith("redoubt_loadtest_") ? "$generator" : "$instance";
  // Stages add up to a tick only within one game.
  if (metric.startsWith(STAGE)) matchers.push('game=~"$game"');
  return `${metric}{${[`instance=~"${variable}"`, ...matchers].join(", ")}}`;
}

function sum(expr: string, by: readonly string[]): string {
  return by.length === 0 ? `sum(${expr})` : `sum by (${by.join(", ")}) (${expr})`;
}

export function total(gauge: string, ...by: string[]): string {
  return sum(series(gauge), by);
}

export function perSecond(counter: string, ...by: string[]): string {
  return sum(`rate(${series(counter)}[$__rate_interval])`, by);
}

export function quantile(share: number, histogram: string, ...by: string[]): string {
  return `histogram_quantile(${share}, ${perSecond(`${histogram}_bucket`, ...by, "le")})`;
}

export function percentiles(histogram: string): Query[] {
  return [50, 90, 99].map((percent) => named(`p${percent}`, quantile(percent / 100, histogram)));
}

export function mean(histogram: string, ...by: string[]): string {
  return `${perSecond(`${histogram}_sum`, ...by)} / ${perSecond(`${histogram}_count`, ...by)}`;
}

/** A line for each value of the label that has counted anything, or else one line at zero. */
export function breakdown(counter: string, label: string): Query[] {
  const seen = `${perSecond(counter, label)} and ${total(counter, label)} > 0`;
  const none = `label_replace(${perSecond(counter)}, "${label}", "none", "", "")`;
  return [named(`{{${label}}}`, `(${seen}) or on () ${none}`)];
}

export const TICK = "redoubt_tick_duration_seconds";
export const STAGE = "redoubt_game_stage_duration_seconds";
export const ROUND_TRIP = "redoubt_round_trip_seconds";
export const COMMAND = "redoubt_command_duration_seconds";
export const COMMAND_PHASE = "redoubt_command_phase_seconds";

const TICKS_DUE = `${perSecond(`${TICK}_count`)} + ${perSecond("redoubt_ticks_skipped_total")}`;
export const LATE_SHARE = `${perSecond("redoubt_ticks_late_total")} / (${TICKS_DUE})`;

export function workerUse(...by: string[]): string {
  const busy = perSecond("redoubt_worker_busy_seconds_total", ...by);
  return `${busy} / ${total("redoubt_threads", ...by)}`;
}
