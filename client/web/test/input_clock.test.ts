import assert from "node:assert/strict";
import { test } from "node:test";
import { InputClock } from "../src/engine/match/input_clock";

/** Plays from one second to another, and returns the leads that the server saw in the last. */
function play(
  clock: InputClock,
  fromS: number,
  toS: number,
  oneWayTicks: number,
  pausedTicks = 0,
): number[] {
  const reports: { at: number; tick: number; lead: number }[] = [];
  const leads = [];
  let sent = -Infinity;
  for (let now = fromS * 30; now < toS * 30; now++) {
    const serverTick = now - pausedTicks;
    const timing = reports.length > 0 && reports[0].at <= now ? (reports.shift() ?? null) : null;
    clock.observe({ tick: serverTick - oneWayTicks, timing }, now / 30);
    const due = Math.floor((clock.tickAt(now / 30) ?? 0) + 1e-9) - 1;
    if (due <= sent) continue;
    clock.noteSent((sent = due));
    const lead = due - (serverTick + oneWayTicks);
    reports.push({ at: now + 2 * oneWayTicks, tick: due, lead });
    if (now >= (toS - 1) * 30) leads.push(lead);
  }
  return [...new Set(leads)];
}

test("inputs come one tick early, however long the link", () => {
  for (const oneWayTicks of [0, 2, 8]) {
    assert.deepEqual(play(new InputClock(30), 10, 15, oneWayTicks), [1]);
  }
});

test("it follows a link that gets longer, and one that gets shorter", () => {
  const clock = new InputClock(30);
  play(clock, 10, 15, 1);
  assert.deepEqual(play(clock, 15, 22, 4), [1]);
  assert.deepEqual(play(clock, 22, 30, 1), [1]);
});

test("it waits for a silent server, and starts afresh after the pause", () => {
  const clock = new InputClock(30);
  play(clock, 10, 15, 2);
  assert.equal(clock.tickAt(20), clock.tickAt(25));
  assert.deepEqual(play(clock, 25, 28, 2, 300), [1]);
});

test("an input is due even if a busy page read the first state late", () => {
  for (let lateTicks = 0; lateTicks < 60; lateTicks++) {
    const clock = new InputClock(30);
    clock.observe({ tick: 300 - lateTicks, timing: null }, 10);
    clock.observe({ tick: 300, timing: null }, 10);
    assert.ok((clock.tickAt(10) ?? 0) >= 301, `${lateTicks} ticks late`);
  }
});
