import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { type Notice, NoticeKind, type Roster } from "redoubt-client";
import { ChatHistory, type ChatLine } from "../src/engine/replay/chat_history";
import type { Reel } from "../src/engine/replay/reel";
import type { Position } from "../src/engine/replay/replay_player";
import { snapshot } from "./samples";

/** Reel 3 says "3a" and then "3b", from a seat whose colour is then 3. */
function reelOf(number: number): Reel {
  const roster = { type: "roster", seats: [{ player: 0, colour: number }] } as unknown as Roster;
  const say = (text: string) => ({ type: "notice", kind: NoticeKind.Chat, player: 0, text });
  return [roster, say(`${number}a`) as Notice, snapshot({}), say(`${number}b`) as Notice];
}

function setUp(damaged = -1) {
  const fetched: number[] = [];
  let position: Position | null = null;
  let shown: readonly ChatLine[] = [];
  const history = new ChatHistory(
    (number) => {
      fetched.push(number);
      return number === damaged ? Promise.reject(new Error()) : Promise.resolve(reelOf(number));
    },
    { position: () => position, show: (lines) => (shown = lines) },
  );
  const seek = (reel: number, cursor: number) => {
    history.record(reel, reelOf(reel));
    position = { reel, cursor };
    history.restore();
  };
  const texts = () => shown.map(({ notice }) => notice.text).join(" ");
  return { seek, fetched, texts, colours: () => shown.map(({ colour }) => colour) };
}

test("a seek shows what was said before it once, in the colours of that time", async () => {
  const { seek, fetched, texts, colours } = setUp();
  seek(2, 3);
  assert.equal(texts(), "2a");
  await settle();
  assert.equal(texts(), "0a 0b 1a 1b 2a");
  assert.deepEqual(colours(), [0, 0, 1, 1, 2]);
  seek(0, 1);
  assert.equal(texts(), "");
  seek(1, 4);
  await settle();
  assert.deepEqual([texts(), fetched], ["0a 0b 1a 1b", [1, 0]]);
});

test("a far seek fetches six reels, passes over a damaged one, and leaves no other gap", async () => {
  const { seek, fetched, texts } = setUp(97);
  seek(0, 4);
  seek(100, 0);
  await settle();
  assert.deepEqual(fetched, [99, 98, 97, 96, 95, 94]);
  assert.equal(texts(), "94a 94b 95a 95b 96a 96b 98a 98b 99a 99b");
});

test("a reel that arrives after a further seek shows nothing from the wrong moment", async () => {
  const { seek, fetched, texts } = setUp();
  seek(50, 4);
  seek(1, 2);
  await settle();
  assert.deepEqual([texts(), fetched], ["0a 0b 1a", [49, 0]]);
});
