import assert from "node:assert/strict";
import { test } from "node:test";
import { destinationOf, matchUrl, socketUrl } from "../src/net/address";

test("the socket shares the page's host, folder and security", () => {
  assert.equal(socketUrl("http://192.168.1.5:7777/?match=a"), "ws://192.168.1.5:7777/ws");
  assert.equal(socketUrl("https://example.org/play/index.html#x"), "wss://example.org/play/ws");
});

test("a match's address leads back to the match, or to quick play, in the same role", () => {
  for (const matchId of ["k3x9", "a&b=c#d", ""]) {
    for (const spectator of [false, true]) {
      const url = matchUrl("http://localhost/?match=old&spectate=1", matchId, spectator);
      assert.deepEqual(destinationOf(url), { matchId, spectator });
    }
  }
});

test("an address that names no match is the lobby", () => {
  assert.equal(destinationOf("http://localhost/play/?spectate=1"), null);
});
