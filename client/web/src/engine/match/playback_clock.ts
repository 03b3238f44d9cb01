// Turns the uneven arrival of snapshots into a steady, fractional tick to draw.
import { MathUtils } from "three";

/** An error past this is a pause or a catch-up on the server, not jitter. */
const JUMP_TICKS = 20;
// A snapshot can be late but never early, so an early one says more about the server's clock.
const TRUST_EARLY = 0.25;
const TRUST_LATE = 0.03;
/** Playback runs fast or slow by at most this share, to meet the estimate. */
const MAX_SLEW = 0.08;

/** Says which tick to draw, in a live match or a replay. */
export interface Timeline {
  /** A snapshot has come. */
  observe(tick: number, nowS: number): void;
  tickAt(nowS: number): number;
}

export class PlaybackClock implements Timeline {
  /** The server's tick at local time zero. */
  private offsetTicks = -Infinity;
  private newestTick = 0;
  private shownTick = 0;
  private shownAtS = -Infinity;

  constructor(
    private readonly ticksPerSecond: number,
    private readonly delayTicks: number,
  ) {}

  observe(tick: number, nowS: number): void {
    // A server that has restarted may resume from an earlier tick.
    if (tick < this.newestTick) {
      this.offsetTicks = this.shownAtS = -Infinity;
      this.shownTick = 0;
    }
    const offsetTicks = tick - nowS * this.ticksPerSecond;
    const error = offsetTicks - this.offsetTicks;
    if (Math.abs(error) > JUMP_TICKS) this.offsetTicks = offsetTicks;
    else this.offsetTicks += error * (error > 0 ? TRUST_EARLY : TRUST_LATE);
    this.newestTick = tick;
  }

  /** Never runs past the newest snapshot, nor backwards unless the snapshots do. */
  tickAt(nowS: number): number {
    const wanted = nowS * this.ticksPerSecond + this.offsetTicks - this.delayTicks;
    const step = (nowS - this.shownAtS) * this.ticksPerSecond;
    const steady = this.shownTick + step;
    const slewed = MathUtils.clamp(wanted, steady - step * MAX_SLEW, steady + step * MAX_SLEW);
    const next = Math.abs(wanted - steady) > JUMP_TICKS ? wanted : slewed;
    this.shownTick = Math.max(this.shownTick, Math.min(next, this.newestTick));
    this.shownAtS = nowS;
    return this.shownTick;
  }
}
