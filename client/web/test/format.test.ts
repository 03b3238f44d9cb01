import assert from "node:assert/strict";
import { test } from "node:test";
import { Farewell } from "redoubt-client";
import { cleanName } from "../src/engine/settings";
import { explainDisconnect } from "../src/engine/ui/disconnect_messages";
import { minutes, shortCount } from "../src/engine/ui/format";
import { inviteLink } from "../src/engine/ui/invite";
import { statsOf } from "../src/games/defense/hud/descriptions";
import { GUN, rules } from "./samples";

test("time left reads 0:00 only when it is up", () => {
  assert.deepEqual([180, 59.5, 9, 0.01, 0, -3].map(minutes), [
    "3:00",
    "1:00",
    "0:09",
    "0:01",
    "0:00",
    "0:00",
  ]);
});

test("a 32-bit float from the wire reads as its author wrote it", () => {
  assert.deepEqual(Object.fromEntries(statsOf(rules().structures[GUN])), {
    Damage: "10",
    Reload: "0.2 s",
    Range: "16 m",
    Hits: "Ground, air",
  });
});

test("a player who finds the match full may watch, and one voted out is not told to retry", () => {
  const actions = (reason: Farewell) =>
    explainDisconnect({ type: "goodbye", reason, message: "" }).actions;
  assert.deepEqual(actions(Farewell.MatchFull), ["retry", "watch"]);
  assert.deepEqual(actions(Farewell.Kicked), []);
});

test("a name is kept as typed, but for what the server would refuse", () => {
  assert.equal(cleanName("  <b>Åsa</b> 龍 "), "<b>Åsa</b> 龍");
  assert.equal(cleanName("a\tb\u0085"), "a b");
  assert.equal(cleanName("🐉".repeat(40)), "🐉".repeat(32));
});

test("an invitation uses the server's link unless that is missing or local", () => {
  const page = "http://192.168.1.5:7777/?match=a";
  assert.equal(inviteLink("https://example.org/?match=a", page), "https://example.org/?match=a");
  for (const link of ["", "/?match=a", "http://127.0.0.1:7777/?match=a", "http://[::1]/"]) {
    assert.equal(inviteLink(link, page), page);
  }
});

test("a count in a narrow column never takes more than five characters", () => {
  assert.deepEqual([0, 9999, 10_000, 20_572, 219_880, 999_999, 1_254_000].map(shortCount), [
    "0",
    "9,999",
    "10K",
    "20.6K",
    "220K",
    "1M",
    "1.25M",
  ]);
});
