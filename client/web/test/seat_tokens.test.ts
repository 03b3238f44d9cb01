import assert from "node:assert/strict";
import { test } from "node:test";
import { KEPT_MS, LEASE_MS, SeatTokens } from "../src/engine/net/seat_tokens";
import { browserStore } from "../src/engine/settings";
import { store } from "./fake_store";

/** One browser, with a first tab that is seated in match "abc". */
function setUp() {
  const [browser, firstTab] = [store(), store()];
  const clock = { nowMs: 1e12 };
  const open = (tab = store()) => new SeatTokens(tab, browser, () => clock.nowMs);
  const first = open(firstTab);
  first.hold("abc", "one");
  return { browser, clock, open, first, firstTab };
}

test("a reload keeps its seat, and a second tab is a second player", () => {
  const { open, firstTab } = setUp();
  assert.equal(open().claim("abc"), "");
  assert.equal(open(firstTab).claim("ABC"), "one");
  assert.equal(open(firstTab).claim("ab"), "");
});

test("the seats of closed tabs go to new ones, the last closed first, and each to one", () => {
  const { open, first, clock } = setUp();
  const second = open();
  second.hold("abc", "two");
  second.release();
  clock.nowMs++;
  first.release();
  assert.deepEqual(
    [1, 2, 3].map(() => open().claim("abc")),
    ["one", "two", ""],
  );
});

test("a tab that crashed frees its seat once it has stopped renewing it", () => {
  const { open, first, clock } = setUp();
  clock.nowMs += LEASE_MS;
  first.renew();
  assert.equal(open().claim("abc"), "");
  clock.nowMs += LEASE_MS;
  assert.equal(open().claim("abc"), "one");
});

test("closing a tab that was replaced does not free the seat of the one that replaced it", () => {
  const { open, first } = setUp();
  first.yield();
  first.release();
  assert.equal(open().claim("abc"), "");
});

test("a token that is refused, or a week old, is forgotten", () => {
  const { browser, open, first, firstTab, clock } = setUp();
  first.forget();
  assert.deepEqual([firstTab.keys(), browser.keys()], [[], []]);
  first.hold("abc", "two");
  browser.set("redoubt.name", "Ada");
  clock.nowMs += LEASE_MS + KEPT_MS;
  open();
  assert.deepEqual(browser.keys(), ["redoubt.name"]);
});

test("a token is carried into the rematch, for its own tab or a new one, until it is exchanged", () => {
  const { open, first, firstTab, clock } = setUp();
  first.carryInto("next");
  assert.equal(open().claim("next"), "one");

  const reloaded = open(firstTab);
  assert.equal(reloaded.claim("next"), "one");
  reloaded.hold("next", "two");
  first.carryInto("next");
  assert.equal(open(firstTab).claim("next"), "two");
  clock.nowMs += LEASE_MS;
  assert.deepEqual([open().claim("next"), open().claim("next")], ["two", ""]);
});

test("the token to try at an unknown match is the one used last elsewhere", () => {
  const { open, clock } = setUp();
  clock.nowMs++;
  open().hold("def", "two");
  assert.deepEqual([open().latestOutside("xyz"), open().latestOutside("DEF")], ["two", "one"]);
});

test("but not one with which another tab is playing the rematch", () => {
  const { open } = setUp();
  open().hold("def", "two");
  open().hold("xyz", "two");
  assert.equal(open().latestOutside("xyz"), "one");
});

test("version 1 of the stored form is read", () => {
  const browser = store({ "redoubt.seat.1.abc/left": "1000" });
  const tab = store({ "redoubt.seat.1.abc/": "own" });
  assert.equal(new SeatTokens(tab, browser, () => 2000).claim("abc"), "own");
  assert.equal(new SeatTokens(store(), browser, () => 2000).claim("abc"), "left");
});

test("where there is no storage, every page is a newcomer", () => {
  const seats = new SeatTokens(browserStore, browserStore, Date.now);
  seats.hold("abc", "one");
  assert.equal(seats.claim("abc"), "");
});
