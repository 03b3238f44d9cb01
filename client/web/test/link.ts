// One direction of a poor connection. Time is a parameter, so a test may supply its own.
import { hash } from "../src/engine/render/noise";

/** Half of a round trip of 150 ms. */
const DELAY_S = 0.075;
const JITTER_S = 0.05;
export const STALL_S = 0.5;
/** Each period ends in a stall. */
export const STALL_PERIOD_S = 7;

export class Link {
  private sent = 0;
  private lastArrivalS = 0;

  constructor(private readonly seed: number) {}

  /** When something sent now arrives. As with TCP, nothing overtakes. */
  arrivalS(nowS: number): number {
    const dueS = nowS + DELAY_S + hash(this.sent++, this.seed) * JITTER_S;
    const periodEndS = Math.ceil(dueS / STALL_PERIOD_S) * STALL_PERIOD_S;
    const freeS = periodEndS - dueS < STALL_S ? periodEndS : dueS;
    return (this.lastArrivalS = Math.max(this.lastArrivalS, freeS));
  }
}
