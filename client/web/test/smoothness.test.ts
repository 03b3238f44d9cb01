// A walker's motion on screen, from snapshots that come over a poor link, on an injected clock.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TICKS_PER_SNAPSHOT } from "../../js/src/replication/format";
import { History } from "../../js/src/replication/history";
import { Sampler } from "../../js/src/replication/sampler";
import { PlaybackClock } from "../src/engine/match/playback_clock";
import { Link, STALL_PERIOD_S, STALL_S } from "./link";

const TICKS_PER_S = 30;
const FRAMES_PER_S = 60;
const SPEED_MPS = 3;
const SETTLED_S = 2;

/** Where it is in each frame of a minute, if every so-many-th snapshot tells. */
function walk(every: number, seed: number): number[] {
  const link = new Link(seed);
  const clock = new PlaybackClock(TICKS_PER_S);
  const history = new History();
  const sampler = new Sampler(false);
  const slot = history.acquire(1);
  const sentS = (snapshot: number) => (snapshot * TICKS_PER_SNAPSHOT) / TICKS_PER_S;
  let snapshot = 0;
  let arrivalS = link.arrivalS(0);
  return Array.from({ length: 60 * FRAMES_PER_S }, (_, frame) => {
    const nowS = frame / FRAMES_PER_S;
    for (; arrivalS <= nowS; arrivalS = link.arrivalS(sentS(++snapshot))) {
      history.now = snapshot;
      const pose = Float32Array.of(sentS(snapshot) * SPEED_MPS, 0, 0, 0);
      if (snapshot % every === 0) history.record(slot, 255, pose);
      history.settle(snapshot % 3 === 0, every > 1);
      clock.observe(snapshot * TICKS_PER_SNAPSHOT, arrivalS, every * TICKS_PER_SNAPSHOT);
    }
    return sampler.at(history, clock.tickAt(nowS) / TICKS_PER_SNAPSHOT).position[0];
  });
}

for (const [rate, every] of [
  ["fast", 1],
  ["slow", 3],
] as const) {
  test(`between stalls, a walker in a ${rate} region keeps within a tenth of its speed`, () => {
    for (let seed = 0; seed < 10; seed++) {
      const places = walk(every, seed);
      for (let frame = SETTLED_S * FRAMES_PER_S; frame < places.length; frame++) {
        const nowS = frame / FRAMES_PER_S;
        const pace = ((places[frame] - places[frame - 1]) * FRAMES_PER_S) / SPEED_MPS;
        const phaseS = nowS % STALL_PERIOD_S;
        const stalled = phaseS > STALL_PERIOD_S - STALL_S || phaseS < 1.5 / FRAMES_PER_S;
        const where = `seed ${seed}, at ${nowS.toFixed(2)} s`;
        assert.ok(stalled ? pace >= 0 : Math.abs(pace - 1) < 0.1, `${where}: a pace of ${pace}`);
        assert.ok(nowS - places[frame] / SPEED_MPS < 1, `${where}: over a second behind`);
      }
    }
  });
}
