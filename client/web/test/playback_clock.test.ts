import assert from "node:assert/strict";
import { test } from "node:test";
import { PlaybackClock } from "../src/engine/match/playback_clock";
import { hash } from "../src/engine/render/noise";

test("motion stays within a tenth of true speed through 50 ms of jitter", () => {
  const clock = new PlaybackClock(30);
  let tick = 0;
  let shown = 0;
  for (let frame = 0; frame < 1200; frame++) {
    const nowS = frame / 60;
    for (; tick / 30 + hash(tick, 1) * 0.05 <= nowS; tick += 2) clock.observe(tick, nowS, 6);
    const step = clock.tickAt(nowS) - shown;
    shown += step;
    if (frame > 300)
      assert.ok(Math.abs(step - 0.5) <= 0.05 + 1e-9, `frame ${frame} moved ${step} ticks`);
  }
  assert.ok(tick - shown > 6 && tick - shown < 11, `${tick - shown} ticks behind`);
});

test("a stall holds the newest tick, and time never runs backwards after it", () => {
  const clock = new PlaybackClock(30);
  clock.observe(1000, 1, 6);
  assert.equal(clock.tickAt(1), 993.5);
  assert.equal(clock.tickAt(5), 1000);
  clock.observe(1002, 5, 6);
  assert.equal(clock.tickAt(5), 1000);
});

test("a leap of the server's tick is followed at once", () => {
  const clock = new PlaybackClock(30);
  clock.observe(10, 1, 6);
  assert.equal(clock.tickAt(1), 3.5);
  clock.observe(500, 2, 6);
  assert.equal(clock.tickAt(2), 493.5);
});

test("a server that restarts from an earlier tick is followed back", () => {
  const clock = new PlaybackClock(30);
  clock.observe(1000, 1, 6);
  assert.equal(clock.tickAt(1), 993.5);
  clock.observe(990, 3, 6);
  assert.equal(clock.tickAt(3), 983.5);
});

test("the delay grows with jitter and with slow regions, and shrinks again without them", () => {
  const clock = new PlaybackClock(30);
  let [frame, tick] = [0, 0];
  const delayAfter = (seconds: number, jitterS: number, ticksPerUpdate: number) => {
    let shown = 0;
    for (const end = frame + seconds * 60; frame < end; frame++) {
      for (; tick / 30 + hash(tick, 1) * jitterS <= frame / 60; tick += 2) {
        clock.observe(tick, tick / 30 + hash(tick, 1) * jitterS, ticksPerUpdate);
      }
      shown = clock.tickAt(frame / 60);
    }
    return Math.round((frame - 1) / 2 - shown - 0.5);
  };
  assert.deepEqual(
    [delayAfter(3, 0, 2), delayAfter(5, 0.1, 2), delayAfter(8, 0, 6), delayAfter(8, 0, 2)],
    [2, 5, 6, 2],
  );
});
