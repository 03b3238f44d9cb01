// Runs ahead of the server by just enough that each input arrives before the tick that uses it. The
// input for a tick is due when this clock reaches the end of that tick.
import type { SeatState } from "redoubt-client";
import { MathUtils } from "three";

/** The clock waits rather than run further ahead of the server's last word. */
const MAX_AHEAD_TICKS = 24;
/** Until the server has reported on an input. */
const FIRST_AHEAD_TICKS = 3;
/** The tightest input of the last few seconds should have had this many ticks to spare. */
const SPARE_TICKS = 1;
const REMEMBERED_REPORTS = 45;
/** An input that is later than most by more than this met a stall, which no lead would hide. */
const MAX_JITTER_TICKS = 4;
/** With fewer reports than this, the clock jumps instead of drifting. */
const SETTLING_REPORTS = 6;
const MAX_SLEW = 0.1;

export class InputClock {
  /** This clock's tick at local time zero. Null until the server has said where it is. */
  private offsetTicks: number | null = null;
  private serverTick = 0;
  private readAtS = 0;
  /** By the tick of an input: the offset when it was sent. */
  private readonly sentWith = new Map<number, number>();
  /** For each report, the offset that would have been just right. */
  private wanted: number[] = [];

  constructor(private readonly ticksPerSecond: number) {}

  observe({ tick, timing }: Pick<SeatState, "tick" | "timing">, nowS: number): void {
    const localTicks = nowS * this.ticksPerSecond;
    const ahead = localTicks + (this.offsetTicks ?? Infinity) - tick;
    // After a pause, a reconnect or a restart of the server, what was measured no longer holds.
    // A clock that is not ahead at all would send no input, and so would never be corrected.
    if (ahead < 1 || ahead > 1.5 * MAX_AHEAD_TICKS || tick < this.serverTick) {
      this.stop();
      [this.offsetTicks, this.readAtS] = [tick + FIRST_AHEAD_TICKS - localTicks, nowS];
    }
    this.serverTick = tick;
    const offsetThen = timing && this.sentWith.get(timing.tick);
    if (timing && typeof offsetThen === "number")
      this.wanted.push(offsetThen - timing.lead + SPARE_TICKS);
    if (this.wanted.length > REMEMBERED_REPORTS) this.wanted.shift();
    for (const sent of this.sentWith.keys())
      if (sent < tick - 2 * MAX_AHEAD_TICKS) this.sentWith.delete(sent);
  }

  /** Call it for each input that is sent. */
  noteSent(tick: number): void {
    if (this.offsetTicks !== null) this.sentWith.set(tick, this.offsetTicks);
  }

  /** With a fraction. Null while the clock is stopped. */
  tickAt(nowS: number): number | null {
    if (this.offsetTicks === null) return null;
    if (this.wanted.length > 0) {
      const sorted = [...this.wanted].sort((a, b) => a - b);
      const target = Math.min(
        sorted[sorted.length - 1],
        sorted[sorted.length >> 1] + MAX_JITTER_TICKS,
      );
      const elapsedTicks = Math.max(0, nowS - this.readAtS) * this.ticksPerSecond;
      const most = sorted.length < SETTLING_REPORTS ? Infinity : elapsedTicks * MAX_SLEW;
      this.offsetTicks += MathUtils.clamp(target - this.offsetTicks, -most, most);
    }
    this.readAtS = nowS;
    return Math.min(
      nowS * this.ticksPerSecond + this.offsetTicks,
      this.serverTick + MAX_AHEAD_TICKS,
    );
  }

  /** It starts again with the next SeatState. */
  stop(): void {
    this.offsetTicks = null;
    this.sentWith.clear();
    this.wanted = [];
  }
}
