import assert from "node:assert/strict";
import { test } from "node:test";
import { Announcements } from "../src/engine/ui/announcements";
import { store } from "./fake_store";

const NEWS = { text: "Back at six.", earlier: false, stopsInS: null };
const REPEATED = { ...NEWS, earlier: true };
const DRAIN = { text: "It stops within 90 seconds. It goes on.", earlier: true, stopsInS: 61 };

function setUp() {
  const [tab, clock] = [store(), { nowMs: 1e12 }];
  const load = () => new Announcements(tab, () => clock.nowMs);
  return { clock, load, page: load() };
}

test("an announcement that is repeated on a return shows again, with no second chat line", () => {
  const { page, load } = setUp();
  assert.ok(page.receive(NEWS));
  page.clear();
  assert.equal(page.announcementText, "");
  assert.ok(!page.receive(REPEATED));
  assert.equal(page.announcementText, NEWS.text);
  assert.ok(load().receive(REPEATED));
});

test("a dismissed one stays away over a reload, until it is made again or has lapsed", () => {
  const { page, load, clock } = setUp();
  const shownAfterReload = (notice: typeof NEWS) => {
    const reloaded = load();
    reloaded.receive(notice);
    return reloaded.announcementText !== "";
  };
  const dismiss = () => {
    page.receive(NEWS);
    page.dismiss("announcement");
  };
  dismiss();
  assert.deepEqual([REPEATED, NEWS, REPEATED].map(shownAfterReload), [false, true, true]);
  dismiss();
  assert.ok(shownAfterReload({ ...REPEATED, text: "Back at seven." }));
  dismiss();
  clock.nowMs += 15 * 60_000;
  assert.ok(shownAfterReload(REPEATED));
});

test("a drain counts down beside the announcement, and stays out of the chat", () => {
  const { page, clock } = setUp();
  page.receive(NEWS);
  assert.ok(!page.receive(DRAIN));
  const texts = [0, 2000, 58_000, 5000].map((stepMs) => {
    clock.nowMs += stepMs;
    return page.drainText;
  });
  const times = ["within 1:01", "within 59 seconds", "within 1 second", "now"];
  assert.deepEqual(
    texts,
    times.map((time) => `It stops ${time}. It goes on.`),
  );
  assert.equal(page.announcementText, NEWS.text);
});

test("a drain that ends early stops counting, and a dismissed one is not shown again", () => {
  const { page, load } = setUp();
  page.receive(DRAIN);
  page.dismiss("drain");
  const reloaded = load();
  reloaded.receive({ ...DRAIN, text: "It stops within 50 seconds." });
  assert.equal(reloaded.drainText, "");
  reloaded.receive({ ...DRAIN, earlier: false });
  reloaded.endCountdown();
  assert.match(reloaded.drainText, /stops now/);
});
