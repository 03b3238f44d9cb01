// The list of replays, and what surrounds the picture in one: its chat, its link and its help.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { ReplayListing } from "../../../client/web/src/engine/net/api";
import { administer } from "./administered";
import { ownFaults } from "./hosted";
import { DESKTOP, noPicture, Player } from "./player";
import { secondPerFrame } from "./replay_clock";

const TICKS_PER_SECOND = 30;
/** Each line, after so many seconds since the one before. The last is in a later reel. */
const SAID = [
  [1, "first"],
  [5, "second"],
  [5, "third"],
] as const;

async function waitForListing(url: string, wanted: (replay: ReplayListing) => boolean) {
  for (let tries = 0; tries < 450; tries++) {
    const answer = (await (await fetch(`${url}api/replays`)).json()) as {
      replays: ReplayListing[];
    };
    if (answer.replays.some(wanted)) return;
    await sleep(200);
  }
  assert.fail("the replay is not listed");
}

test("a match with chat is watched again", async (t) => {
  const server = await administer(t);
  const url = server.url;
  const [match, unstarted] = [await server.openMatch(), await server.openMatch()];
  await server.join(unstarted, { name: "Idler" });
  const ada = await server.join(match, { name: "Ada" });
  await ada.command({ type: "ready", ready: true });
  const playFor = (seconds: number) => {
    const until = ada.elapsedTicks + seconds * TICKS_PER_SECOND;
    return ada.receives("snapshot", ({ elapsedTicks }) => elapsedTicks >= until);
  };
  const said: { text: string; tick: number }[] = [];
  for (const [seconds, text] of SAID) {
    await playFor(seconds);
    await ada.command({ type: "chat", text });
    said.push({ text, tick: ada.elapsedTicks });
  }
  await server.admin("end", { match: unstarted });
  await playFor(1);
  await server.admin("end", { match });
  await waitForListing(url, ({ id, result }) => id === match && result !== "playing");

  const viewer = await Player.open(server.browser, url, [noPicture, secondPerFrame], DESKTOP);
  const { page } = viewer;
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);

  await t.test("the lobby does not list a match that never started", async () => {
    await viewer.sees("#replays li", "Ada");
    assert.equal(await page.locator("#replays li").count(), 1);
  });
  await viewer.press("#replays li:has-text('Ada') a");

  await t.test("the chat follows seeks both ways, and no line comes twice", async () => {
    const chat = () => page.locator("#chat-log .text").allTextContents();
    const seek = async (tick: number) => {
      await page.fill("#seek", String(tick));
      // The next frame carries the seek out, or marks the bar as waiting for its reel.
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(drawn)));
      await viewer.sees("#replay-controls[aria-busy=false]");
    };
    const all = said.map(({ text }) => text);
    await viewer.sees("#play[aria-label=Play]");
    assert.deepEqual(await chat(), all);
    for (const count of [1, 3, 2, 1, 2]) {
      await seek(said[count - 1].tick + 10);
      assert.deepEqual(await chat(), all.slice(0, count));
    }
    await viewer.screenshot("replay-chat");
    await seek(0);
    assert.deepEqual(await chat(), []);
    await viewer.press("#play");
    await viewer.sees("#chat-log", "third");
    await viewer.sees("#play[aria-label=Play]");
    assert.deepEqual(await chat(), all);
  });

  await t.test("its link can be copied", async () => {
    const copy = page.getByRole("button", { name: /link|invite/i });
    assert.equal(await copy.count(), 1);
    await copy.click();
    await viewer.sees("#toast", "Link copied");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied, `${url}?replay=${match}`);
  });

  await t.test("its help has the viewer's keys, and none for playing", async () => {
    await viewer.press("#show-menu");
    const help = await page.innerText("#menu");
    assert.match(help, /Space, K\s+Play or pause\s+J, L.*1 to 5\s+Change the speed/s);
    assert.doesNotMatch(help, /build|sell|kick|invite/i);
    await viewer.screenshot("replay-help");
  });
  assert.deepEqual(ownFaults(viewer), []);
});
