import assert from "node:assert/strict";
import { test } from "node:test";
import { matchIdOf, matchUrl, socketUrl } from "../src/net/address";

test("the socket shares the page's host, folder and security", () => {
  assert.equal(socketUrl("http://192.168.1.5:7777/?match=a"), "ws://192.168.1.5:7777/ws");
  assert.equal(socketUrl("https://example.org/play/index.html#x"), "wss://example.org/play/ws");
});

test("a match's address leads back to the match", () => {
  for (const id of ["k3x9", "a&b=c#d", ""]) {
    assert.equal(matchIdOf(matchUrl("http://localhost/?match=old&x=1", id)), id);
  }
});

test("quick play has no parameter", () => {
  assert.equal(matchUrl("http://localhost/play/?match=old", ""), "http://localhost/play/");
});
