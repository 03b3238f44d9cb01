import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import type { MatchMessage } from "redoubt-client";
import type { DefenseSnapshot } from "redoubt-client/defense";
import * as wire from "../../js/generated/messages_generated";
import { frame } from "../../js/test/fake_network";
import { hash } from "../src/engine/render/noise";
import { readReel, type Reel } from "../src/engine/replay/reel";
import { ReelCache } from "../src/engine/replay/reel_cache";
import { ReplayPlayer } from "../src/engine/replay/replay_player";
import { snapshot } from "./samples";

/** Reels of 300 ticks from each of `starts`, whose first snapshots are whole. */
function setUp(starts = [0, 300, 600]) {
  const reels = starts.map((start) =>
    Array.from({ length: 150 }, (_, i) =>
      snapshot({ tick: start + 2 * i, allStructures: i === 0 }),
    ),
  );
  const missing = new Set<number>();
  const [shown, skipped]: number[][] = [[], []];
  const latest = { tick: NaN };
  const take = (ticks: number[]) => (message: MatchMessage) => {
    assert.equal(message.type, "snapshot");
    assert.ok(
      (message as DefenseSnapshot).allStructures || message.tick === latest.tick + 2,
      "a difference lacks its base",
    );
    ticks.push((latest.tick = message.tick));
  };
  const replayPlayer = new ReplayPlayer(
    { start_tick: 30, last_tick: Math.max(...starts) + 298, reels: starts },
    30,
    { take: (index) => (missing.has(index) ? null : reels[index]) },
    { show: take(shown), skip: take(skipped), seeked: () => undefined },
  );
  let frames = 0;
  const play = (seconds: number) => {
    for (let i = 0; i < seconds * 8; i++) replayPlayer.tickAt(++frames / 8);
    return replayPlayer.tickAt(frames / 8);
  };
  play(0);
  return { replayPlayer, play, shown, skipped, missing, latest };
}

test("a replay starts at its start, keeps to its speed, and stops at its end", () => {
  const { replayPlayer, play, shown, skipped } = setUp();
  assert.deepEqual([play(0), skipped.at(-1), shown], [30, 38, []]);
  assert.equal(play(2), 90);
  replayPlayer.speed = 8;
  assert.equal(play(2), 570);
  replayPlayer.toggle();
  assert.equal(play(2), 570);
  replayPlayer.toggle();
  assert.deepEqual([play(5), replayPlayer.playing, shown.length], [898, false, 430]);
  replayPlayer.toggle();
  assert.deepEqual([play(0), replayPlayer.playing], [30, true]);
});

test("after any seek, each snapshot has the one that it builds on, and the place is exact", () => {
  const { replayPlayer, play, latest } = setUp();
  for (let step = 0; step < 300; step++) {
    const target = Math.round(replayPlayer.tick + (hash(step, 1) - 0.5) * (step % 2 ? 40 : 1200));
    replayPlayer.seek(target);
    if (hash(step, 2) < 0.3) continue;
    const tick = play(0);
    assert.equal(tick, Math.min(898, Math.max(30, target)));
    assert.ok(latest.tick >= tick && latest.tick <= tick + 8, `${latest.tick} for ${tick}`);
    play(0.25);
  }
});

test("a reel that is late halts the picture, and nothing is skipped", () => {
  const { replayPlayer, play, missing } = setUp();
  missing.add(1).add(2);
  const halted = play(20);
  assert.ok(replayPlayer.waiting && halted > 290 && halted <= 298);
  missing.delete(1);
  play(0);
  assert.equal(play(1), halted + 30);
  replayPlayer.seek(700);
  assert.equal(play(1), halted + 30);
  missing.clear();
  assert.equal(play(0), 700);
});

test("a gap in the ticks is passed over, in play and in a seek", () => {
  const { replayPlayer, play } = setUp([0, 9000]);
  assert.ok(play(10) > 9000);
  replayPlayer.seek(5000);
  assert.equal(play(0), 9000);
});

test("the shelf fetches one reel ahead, and two at most however the place jumps", async () => {
  const orders = new Map<number, (reel: Reel) => void>();
  const reelCache = new ReelCache(
    6,
    (index) => new Promise((deliver) => orders.set(index, deliver)),
  );
  for (const index of [0, 1, 2, 3, 4]) assert.equal(reelCache.take(index), null);
  assert.deepEqual([...orders.keys()], [0, 1]);
  for (const index of [4, 4, 4, 5]) {
    for (const deliver of orders.values()) deliver([]);
    await settle();
    reelCache.take(index);
  }
  assert.deepEqual([[...orders.keys()], reelCache.take(5)], [[0, 1, 4, 5], []]);
});

test("a reel is split at its lengths, and one that is cut short is an error that says where", () => {
  const reel = Buffer.concat(
    [7, 8].flatMap((token) => {
      const message = frame(wire.ServerBody.Echo, (builder) =>
        wire.Echo.createEcho(builder, token),
      );
      const header = Buffer.alloc(8);
      header.writeUInt32LE(message.length);
      return [header, message, Buffer.alloc(-message.length & 7)];
    }),
  );
  assert.deepEqual(
    readReel(reel),
    [7, 8].map((token) => ({ type: "echo", token })),
  );
  const half = reel.length / 2;
  for (const kept of [half + 3, half + 12]) {
    assert.throws(
      () => readReel(reel.subarray(0, kept)),
      new RegExp(`at byte ${half} is cut short`),
    );
  }
});
