// How many of a game's messages are shown. A script may send several in every tick.

const BURST = 6;
const TICKS_PER_MESSAGE = 30;

/** It counts in the match's ticks, so that a replay shows the same messages at any speed. */
export class MessageLimit {
  private allowance = BURST;
  private lastTick = 0;

  admits(tick: number): boolean {
    // A replay may go back.
    const earned = Math.abs(tick - this.lastTick) / TICKS_PER_MESSAGE;
    this.allowance = Math.min(BURST, this.allowance + earned);
    this.lastTick = tick;
    if (this.allowance < 1) return false;
    this.allowance--;
    return true;
  }
}
