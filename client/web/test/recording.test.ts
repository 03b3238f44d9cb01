import assert from "node:assert/strict";
import { test } from "node:test";
import { waitForRecording } from "../src/engine/replay/recording";

/** Whether a replay of tick 100 is offered, and after how many requests. Null is a failed one. */
async function offer(...lastTicks: (number | null)[]): Promise<[boolean, number]> {
  let requests = 0;
  const fetchIndex = () => {
    const last_tick = lastTicks[Math.min(requests++, lastTicks.length - 1)];
    return last_tick === null ? Promise.reject(new Error()) : Promise.resolve({ last_tick });
  };
  return [await waitForRecording(100, fetchIndex, () => Promise.resolve()), requests];
}

test("a replay is offered only once it has the end of the match", async () => {
  assert.deepEqual(await offer(70, 99, 100), [true, 3]);
  assert.deepEqual(await offer(130), [true, 1]);
});

test("a recording that stopped early is still offered, and a missing one is not", async () => {
  assert.deepEqual(await offer(70), [true, 8]);
  assert.deepEqual(await offer(70, null), [true, 2]);
  assert.deepEqual(await offer(null), [false, 1]);
});
