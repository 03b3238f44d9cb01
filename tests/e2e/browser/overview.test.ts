// Seeing the whole battle: on the minimap, and with the camera far out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { browserFor } from "./browser";
import { fewFrames, type Hue, noPicture, Player, SCREEN } from "./player";
import { openMatch, serverFor } from "./server";

/** On the farthest view of fixtures/plain.toml: the road, clear of the spawn and the base. */
const THE_ROAD = { x: 315, y: 125, width: 10, height: 30 };
const BEYOND_THE_SPAWN = { x: 315, y: 5, width: 10, height: 80 };

const enemyRed: Hue = (red, green, blue) => red > 90 && red > 2.5 * Math.max(green, blue);
const notRed: Hue = (red, green, blue) => !enemyRed(red, green, blue);

/** Runs in a page. The road from 50 m to 100 m south of the spawn is far outside the opening view. */
function minimapShowsTheColumn(): boolean {
  const pen = document.querySelector<HTMLCanvasElement>("#minimap")?.getContext("2d");
  const pixels = pen?.getImageData(128, 28, 1, 20).data ?? [];
  let red = 0;
  for (let at = 0; at < pixels.length; at += 4) if (pixels[at] > 2.5 * pixels[at + 1]) red++;
  return red >= 15;
}

test("a column is seen all along its road", async (t) => {
  const server = await serverFor(t, "plain", "column");
  const browser = await browserFor(t);
  const player = await Player.open(browser, await openMatch(server.url), [fewFrames, noPicture]);
  await player.press("#ready");

  await t.test("on the minimap, far from the camera", async () => {
    await player.page.waitForFunction(minimapShowsTheColumn);
    await player.screenshot("minimap");
  });

  await t.test("over its route's arrows, from far out", async () => {
    await player.hidePanels();
    await player.page.mouse.move(SCREEN.width / 4, SCREEN.height / 2);
    await player.page.mouse.wheel(0, 5000);
    // Until the camera is all the way out, the column passes here.
    await player.seesPixels("column", 800, notRed, BEYOND_THE_SPAWN);
    await player.seesPixels("column", 60, enemyRed, THE_ROAD);
  });
  assert.deepEqual(player.faults, []);
});
