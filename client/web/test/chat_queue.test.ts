import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import type { Ask } from "redoubt-client";
import { ChatQueue, MAX_WAITING_LINES } from "../src/engine/net/chat_queue";

/** A server that takes two lines at once, and one more after each pause. It refuses "bad". */
function setUp() {
  const seen = {
    taken: [] as string[],
    refused: [] as string[],
    waiting: [] as string[],
    pauses: 0,
  };
  const ask: Ask = (action) => {
    assert.ok(action.type === "chat");
    const tooFast = seen.taken.length >= 2 + seen.pauses;
    const accepted = !tooFast && action.text !== "bad";
    if (accepted) seen.taken.push(action.text);
    const rest = { sequence: 1, tick: 0, reason: "No.", structure: 0, durable: true };
    return Promise.resolve({ type: "answer", accepted, tooFast, ...rest });
  };
  const pause = () => Promise.resolve(void seen.pauses++);
  const queue = new ChatQueue(ask, pause, {
    onWaiting: (lines) => (seen.waiting = [...lines]),
    onRefused: (line, reason) => seen.refused.push(`${line}: ${reason}`),
  });
  return { queue, seen };
}

test("lines that come too fast go later, once each and in order, and a refused one is given back", async () => {
  const { queue, seen } = setUp();
  const lines = ["a", "b", "c", "bad", "d"];
  for (const line of lines) queue.push(line);
  assert.deepEqual(seen.waiting, lines);
  await settle();
  assert.deepEqual(seen, {
    taken: ["a", "b", "c", "d"],
    refused: ["bad: No."],
    waiting: [],
    pauses: 2,
  });
  queue.push("e");
  await settle();
  assert.equal(seen.taken.at(-1), "e");
});

test("a full queue says so, and takes no more", async () => {
  const { queue, seen } = setUp();
  for (let i = 0; i < MAX_WAITING_LINES; i++) assert.ok(queue.push(String(i)));
  assert.ok(!queue.push("one more"));
  await settle();
  assert.equal(seen.taken.length, MAX_WAITING_LINES);
});
