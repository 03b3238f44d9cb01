// Keeps a battle of hundreds of shots a second from becoming a wall of noise.
import type { Recipe } from "./recipes";

export const MAX_POSITIONAL_VOICES = 12;

export class Limiter {
  private readonly playedAtS = new Map<Recipe, number>();
  private readonly busyUntilS = new Float64Array(MAX_POSITIONAL_VOICES);

  /** Whether the sound may play now. Positional sounds share a few voices, and others need none. */
  admit(recipe: Recipe, nowS: number, positional: boolean): boolean {
    const { cooldownS, layers } = recipe;
    if (nowS - (this.playedAtS.get(recipe) ?? -Infinity) < cooldownS) return false;
    if (positional) {
      const voice = this.busyUntilS.findIndex((untilS) => untilS <= nowS);
      if (voice < 0) return false;
      this.busyUntilS[voice] = nowS + Math.max(...layers.map(({ lengthS }) => lengthS));
    }
    this.playedAtS.set(recipe, nowS);
    return true;
  }
}
