// A scripted mode, as a player, a spectator and a replay show it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildGun, FREE_GROUND, host } from "./hosted";
import { misplaced, tooSmall } from "./layout";
import { DESKTOP, type Hue, PHONE, type Player } from "./player";
import { openMatch } from "./server";
import { gone } from "./steps";

const MARKUP = "<img src=x onerror=alert(1)>";
const magenta: Hue = (red, green, blue) => red > 180 && blue > 180 && green < 110;

async function seesMode(player: Player): Promise<void> {
  for (const part of [".objectives:visible", "#choice .prompt", "#choice .title", "#messages"]) {
    await player.sees(part, MARKUP);
  }
  await player.sees(".objectives:visible [aria-valuenow='25']");
  await player.sees(".marker.area", MARKUP);
}

test("a script's mode is played with mouse and keys, watched, and replayed", async (t) => {
  const { url, open } = await host(t, "scripted");
  const link = await openMatch(url);
  const player = await open(link);
  const { page } = player;
  await player.press("#ready");
  await seesMode(player);
  assert.equal(await page.isVisible("#wave"), false);

  await t.test("its text stays text, within its panels", async () => {
    await player.sees("#chat .message", MARKUP);
    assert.equal(await page.locator("#hud img").count(), 0);
    assert.ok((await page.locator("#messages p").count()) <= 3);
    assert.deepEqual(await page.evaluate(misplaced), []);
  });

  await t.test("a spectator sees the choice, and cannot make it", async () => {
    const spectator = await open(`${link}&spectate=1`);
    await seesMode(spectator);
    assert.equal(await spectator.page.locator("#choice .cards :enabled").count(), 0);
    await spectator.hidePanels();
    const { width, height } = DESKTOP.viewport;
    const leftHalf = { x: 0, y: 0, width: width / 4, height: height / 2 };
    await spectator.seesPixels("area", 20, magenta, leftHalf);
    assert.deepEqual(spectator.faults, []);
    await spectator.page.close();
  });

  await t.test("a tower is built, boosted and branched while a choice is open", async () => {
    await player.press("#choice .fold");
    await gone(player, "#choice .cards");
    await buildGun(player);
    await player.sees("#credits", "200");
    await player.touch(FREE_GROUND);
    await player.sees("#upgrade:disabled", "Gatling");
    await page.keyboard.press("k");
    await player.sees("#detail .boosted", "20 m");
    await player.sees("#upgrade-2", /Sniper.*Sees far.*Range 64 m/s);
    await player.press("#upgrade-2");
    await player.sees("#detail .name", "Sniper");
    await page.keyboard.press("Escape");
  });

  await t.test("its error is shown as one, here and in the replay", async () => {
    await player.press("#choice .cards > :nth-child(4)");
    await player.sees("#outcome", "script failed");
    await player.sees("#result .detail", /scripted\.lua:\d+: <b>broken<\/b>/);
    await player.screenshot("script_failed");
    await player.press("#watch-replay");
    await player.sees("#replay-controls");
    const seek = page.locator("#seek");
    await seek.fill((await seek.getAttribute("max")) ?? "");
    await player.sees("#outcome", "script failed");
    await seek.fill("15");
    await player.sees("#objectives", MARKUP);
    await player.sees("#choice.watched", MARKUP);
  });
  assert.deepEqual(player.faults, []);
});

test("on a phone, the cards give way to building, and a tap picks one", async (t) => {
  const { url, open } = await host(t, "scripted");
  const player = await open(await openMatch(url), PHONE);
  const { page } = player;
  await player.press("#hint button");
  await player.press("#ready");
  await player.sees("#choice .cards");
  assert.deepEqual([await page.evaluate(misplaced), await page.evaluate(tooSmall)], [[], []]);

  await player.press(".kind");
  await gone(player, "#choice .cards");
  await player.sees("#top-objectives", MARKUP);
  await player.press("#choice .fold");
  await player.press("#choice .cards > :nth-child(3)");
  await player.sees("#outcome", "Victory");
  await player.sees("#result .detail", MARKUP);
  assert.deepEqual([await page.evaluate(misplaced), player.faults], [[], []]);
});
