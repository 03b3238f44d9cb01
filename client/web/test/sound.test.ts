import assert from "node:assert/strict";
import { test } from "node:test";
import { Limiter, MAX_POSITIONAL_VOICES } from "../src/engine/sound/limiter";
import { SOUNDS } from "../src/games/defense/sounds";

test("a thousand shots a second are heard as a dozen or so", () => {
  const limiter = new Limiter();
  let heard = 0;
  for (let ms = 0; ms < 1000; ms++) heard += Number(limiter.admit(SOUNDS.gun, ms / 1000, true));
  assert.ok(heard >= 10 && heard <= 15, `${heard} were heard`);
});

test("a battle takes only so many voices, and never drowns an answer to the player", () => {
  const limiter = new Limiter();
  const cues = ["blast", "flame", "lance", "cannon", "flak", "gun"] as const;
  const endsS: number[] = [];
  let most = 0;
  let fullAtS = 0;
  for (let nowS = 0; nowS < 5; nowS += 0.01) {
    for (const cue of cues) {
      if (limiter.admit(SOUNDS[cue], nowS, true)) endsS.push(nowS + SOUNDS[cue].layers[0].lengthS);
    }
    const playing = endsS.filter((endS) => endS > nowS).length;
    if (playing >= most) [most, fullAtS] = [playing, nowS];
  }
  assert.ok(limiter.admit(SOUNDS.build, fullAtS, false));
  assert.equal(most, MAX_POSITIONAL_VOICES);
});
