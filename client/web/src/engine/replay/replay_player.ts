// Plays reels: keeps the place, and hands over each message when a live match would have sent it.
import { INTERPOLATION_TICKS, type MatchMessage } from "redoubt-client";
import { MathUtils } from "three";
import type { ReplayIndex } from "../net/api";
import type { ReelCache } from "./reel_cache";

export const SPEEDS = [0.5, 1, 2, 4, 8];
/** After a longer frame, or a spell in a hidden tab, the replay runs slow rather than skips. */
const MAX_STEP_S = 1;
/** A longer gap in the recording is skipped. */
const GAP_TICKS = 60;

export interface ReplaySink {
  show(message: MatchMessage): void;
  /** For a message that a seek passes over. Later ones build on it, but it plays no sound or animation. */
  skip(message: MatchMessage): void;
  /** Called when a seek has reached its target. */
  seeked(): void;
}

/** A place among a replay's messages: the next to be shown is `cursor` of that reel. */
export interface Position {
  readonly reel: number;
  readonly cursor: number;
}

export class ReplayPlayer {
  playing = true;
  speed = 1;
  /** Where the replay is, or where it is going during a seek. */
  tick: number;
  /** Whether the reel that it needs has yet to come. */
  waiting = true;
  private seeking = true;
  private reel: number;
  /** The place in that reel of the next message. */
  private cursor = 0;
  /** Of the last snapshot handed over. After a change of reel by a seek, there is none to show. */
  private fedTick = -Infinity;
  private shownTick = 0;
  private shownAtS = Infinity;

  constructor(
    readonly index: Pick<ReplayIndex, "start_tick" | "last_tick" | "reels">,
    private readonly ticksPerSecond: number,
    private readonly reelCache: Pick<ReelCache, "take">,
    private readonly sink: ReplaySink,
  ) {
    this.tick = index.start_tick;
    this.reel = this.reelAt(this.tick);
  }

  get ended(): boolean {
    return this.tick >= this.index.last_tick;
  }

  /** Null during a seek. */
  get position(): Position | null {
    return this.seeking ? null : { reel: this.reel, cursor: this.cursor };
  }

  /** At the end, it starts again. */
  toggle(): void {
    this.playing = !this.playing;
    if (this.playing && this.ended) this.seek(this.index.start_tick);
  }

  seek(tick: number): void {
    const target = MathUtils.clamp(tick, this.index.start_tick, this.index.last_tick);
    const reel = this.reelAt(target);
    // Snapshots are differences, so the only way back is from the start of a reel.
    if (target < this.tick || reel > this.reel) {
      [this.reel, this.cursor, this.fedTick] = [reel, 0, -Infinity];
    }
    this.tick = target;
    this.seeking = true;
  }

  /** Moves on to that time, and returns the tick to draw. */
  tickAt(nowS: number): number {
    const stepS = MathUtils.clamp(nowS - this.shownAtS, 0, MAX_STEP_S);
    this.shownAtS = nowS;
    if (this.playing && !this.seeking && !this.waiting) {
      const step = stepS * this.speed * this.ticksPerSecond;
      this.tick = Math.min(this.index.last_tick, this.tick + step);
    }
    this.waiting = !this.feed();
    if (this.waiting && this.seeking) return this.shownTick;
    if (this.seeking) {
      this.seeking = false;
      this.sink.seeked();
    }
    if (this.ended && !this.waiting) this.playing = false;
    return (this.shownTick = Math.min(this.tick, Math.max(0, this.fedTick)));
  }

  /** Returns false if it needs a reel that has not come. */
  private feed(): boolean {
    for (; this.reel < this.index.reels.length; this.reel++, this.cursor = 0) {
      const reel = this.reelCache.take(this.reel);
      if (!reel) return false;
      for (; this.cursor < reel.length; this.cursor++) {
        const message = reel[this.cursor];
        if (message.type === "snapshot") {
          if (message.tick - this.tick > GAP_TICKS) this.tick = message.tick;
          const early = message.tick > this.tick + INTERPOLATION_TICKS;
          if (early && this.fedTick > -Infinity) return true;
          this.fedTick = message.tick;
        }
        if (this.seeking) this.sink.skip(message);
        else this.sink.show(message);
      }
    }
    return true;
  }

  private reelAt(tick: number): number {
    return Math.max(0, this.index.reels.filter((first) => first <= tick).length - 1);
  }
}
