import assert from "node:assert/strict";
import { test } from "node:test";
import { inviteLink } from "../src/hud/invite";
import { describeKind, describeNextWave, minutes } from "../src/hud/wording";
import { Match } from "../src/match/match";
import { cleanName } from "../src/settings";
import { GUN, snapshot, welcome } from "./samples";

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
  assert.equal(describeKind(welcome().rules.structures[GUN]), "10 damage every 0.2 s, 16 m range");
});

test("the next wave is counted down to, until the last has begun", () => {
  const match = new Match(welcome());
  match.applySnapshot(snapshot({ wave: 1, elapsedTicks: 300 }));
  assert.equal(describeNextWave(match), "next in 14 s");
  match.applySnapshot(snapshot({ wave: 1, elapsedTicks: 900 }));
  assert.equal(describeNextWave(match), "");
  match.applySnapshot(snapshot({ wave: 2, elapsedTicks: 900 }));
  assert.equal(describeNextWave(match), "last wave");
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
