// Turns the uneven arrival of snapshots into a steady, fractional tick to draw. It stays as close
// behind the server as the link's recent jitter allows.
import { MathUtils } from "three";

/** An error past this is a pause or a catch-up on the server, not jitter. */
const JUMP_TICKS = 20;
/** About five seconds of them set the delay. */
const REMEMBERED_SNAPSHOTS = 75;
/** The earliest of this many says where the server's clock is. A snapshot is never early. */
const RECENT_SNAPSHOTS = 8;
/** A snapshot that is later than this counts as a stall, which no sensible delay would hide. */
const MAX_JITTER_TICKS = 5;
const MARGIN_TICKS = 0.5;
/** Playback runs fast or slow by at most this share, to meet the estimate. */
const MAX_SLEW = 0.08;

/** Says which tick to draw, in a live match or a replay. */
export interface Timeline {
  /** A snapshot has come. What it shows is next updated within `ticksPerUpdate`. */
  observe(tick: number, nowS: number, ticksPerUpdate: number): void;
  tickAt(nowS: number): number;
}

interface Arrival {
  /** The snapshot's tick, less the local time in ticks. */
  readonly offsetTicks: number;
  readonly ticksPerUpdate: number;
}

export class PlaybackClock implements Timeline {
  private arrivals: Arrival[] = [];
  /** The tick to draw at local time zero. */
  private offsetTicks = -Infinity;
  private newestTick = 0;
  private shownTick = 0;
  private shownAtS = -Infinity;

  constructor(private readonly ticksPerSecond: number) {}

  observe(tick: number, nowS: number, ticksPerUpdate: number): void {
    // A server that has restarted may resume from an earlier tick.
    if (tick < this.newestTick) [this.arrivals, this.shownAtS, this.shownTick] = [[], -Infinity, 0];
    this.newestTick = tick;
    const offsetTicks = tick - nowS * this.ticksPerSecond;
    if (Math.abs(offsetTicks - this.earliestOffset()) > JUMP_TICKS) this.arrivals = [];
    if (this.arrivals.push({ offsetTicks, ticksPerUpdate }) > REMEMBERED_SNAPSHOTS)
      this.arrivals.shift();

    const stalled = this.earliestOffset() - MAX_JITTER_TICKS;
    const safe = this.arrivals.map(
      (each) => Math.max(each.offsetTicks, stalled) - each.ticksPerUpdate,
    );
    this.offsetTicks = Math.min(...safe) - MARGIN_TICKS;
  }

  /** Never runs past the newest snapshot, nor backwards unless the snapshots do. */
  tickAt(nowS: number): number {
    const wanted = nowS * this.ticksPerSecond + this.offsetTicks;
    const step = (nowS - this.shownAtS) * this.ticksPerSecond;
    const steady = this.shownTick + step;
    const slewed = MathUtils.clamp(wanted, steady - step * MAX_SLEW, steady + step * MAX_SLEW);
    const next = Math.abs(wanted - steady) > JUMP_TICKS ? wanted : slewed;
    this.shownTick = Math.max(this.shownTick, Math.min(next, this.newestTick));
    this.shownAtS = nowS;
    return this.shownTick;
  }

  private earliestOffset(): number {
    return Math.max(...this.arrivals.slice(-RECENT_SNAPSHOTS).map((each) => each.offsetTicks));
  }
}
