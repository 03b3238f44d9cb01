import assert from "node:assert/strict";
import { test } from "node:test";
import { socketUrl } from "redoubt-client";
import {
  destinationOf,
  matchUrl,
  replayOf,
  replayUrl,
  splitTicket,
} from "../src/engine/net/address";
import { authorization, saveCredential, savedCredentials } from "../src/engine/net/credentials";

test("the socket shares the page's host, folder and security", () => {
  assert.equal(socketUrl("http://192.168.1.5:7777/?match=a"), "ws://192.168.1.5:7777/ws");
  assert.equal(socketUrl("https://example.org/play/index.html#x"), "wss://example.org/play/ws");
});

test("a match's address leads back to the match, or to quick play, in the same role", () => {
  for (const matchId of ["k3x9", "a&b=c#d", ""]) {
    for (const spectator of [false, true]) {
      const url = matchUrl("http://localhost/?match=old&spectate=1", matchId, spectator);
      assert.deepEqual(destinationOf(url), { matchId, spectator, game: "" });
    }
  }
});

test("an address that names no match is the lobby", () => {
  assert.equal(destinationOf("http://localhost/play/?spectate=1"), null);
});

test("a ticket is taken from the fragment or the query, and stays in no address", () => {
  const page = "https://example.org/play/?match=a";
  for (const link of [
    `${page}#ticket=x.y-z`,
    `${page}&ticket=x.y-z`,
    `${page}&ticket=old#ticket=x.y-z`,
  ]) {
    assert.deepEqual(splitTicket(link), { ticket: "x.y-z", page });
    assert.equal(matchUrl(link, "a"), page);
    assert.equal(replayUrl(link, "a"), "https://example.org/play/?replay=a");
  }
  assert.deepEqual(splitTicket(page), { ticket: null, page });
});

test("a replay's address leads back to it", () => {
  assert.equal(replayOf(replayUrl("http://localhost/?match=old", "a&b")), "a&b");
  assert.equal(replayOf("http://localhost/?match=a"), null);
});

test("any password fits in a header, and the latest pass replaces the one before", () => {
  assert.deepEqual(authorization(savedCredentials()), {});
  saveCredential("ticket", "x.y.z");
  saveCredential("password", " ключ+&%");
  assert.deepEqual(savedCredentials(), { password: " ключ+&%", ticket: "" });
  assert.deepEqual(authorization(savedCredentials()), {
    Authorization: "Bearer %20%D0%BA%D0%BB%D1%8E%D1%87%2B%26%25",
  });
});
