// Keeps a battle of hundreds of shots a second from becoming a wall of noise.
import { type Cue, RECIPES } from "./recipes";

export const MAX_POSITIONAL_VOICES = 12;

export class Limiter {
  private readonly playedAtS = new Map<Cue, number>();
  private readonly busyUntilS = new Float64Array(MAX_POSITIONAL_VOICES);

  /** Whether the cue may play now. Those of the battle share a few voices; others need none. */
  admit(cue: Cue, nowS: number, positional: boolean): boolean {
    const { cooldownS, layers } = RECIPES[cue];
    if (nowS - (this.playedAtS.get(cue) ?? -Infinity) < cooldownS) return false;
    if (positional) {
      const voice = this.busyUntilS.findIndex((untilS) => untilS <= nowS);
      if (voice < 0) return false;
      this.busyUntilS[voice] = nowS + Math.max(...layers.map(({ lengthS }) => lengthS));
    }
    this.playedAtS.set(cue, nowS);
    return true;
  }
}
