// The browser client under strain: a horde in view, and a poor connection.
import assert from "node:assert/strict";
import { test } from "node:test";
import { browserFor } from "./browser";
import { framesShowing, watchHorde } from "./meter";
import { fewFrames, grass, type Hue, noPicture, Player } from "./player";
import { startRelay } from "./relay";
import { openMatch, serverFor } from "./server";

// Places on the opening view of fixtures/yard.toml.
const BESIDE_THE_ROAD = { x: 390, y: 200 };
const ROUND_THAT_PLACE = { x: 365, y: 165, width: 50, height: 55 };

const bluish: Hue = (red, green, blue) => blue > green + 10 && blue > red + 40;

test("20,000 enemies in view, with towers and shadows, take under 150 draw calls", async (t) => {
  const server = await serverFor(t, "yard", "crawl", "--allow-load-test");
  const browser = await browserFor(t);
  const player = await watchHorde(browser, server, 23_000);

  const frames = await framesShowing(player, 20_000, 30);
  const most = Math.max(...frames.map(({ calls }) => calls));
  assert.ok(most > 0 && most < 150, `a frame took ${most} draw calls`);
  assert.deepEqual(player.faults, []);
});

test("over a poor link, a build shows before the server has heard of it", async (t) => {
  const server = await serverFor(t, "yard", "brief");
  const relay = await startRelay(server.url);
  t.after(() => {
    relay.stop();
  });
  const browser = await browserFor(t);
  const player = await Player.open(browser, await openMatch(relay.url), [fewFrames, noPicture]);
  const { keyboard, mouse } = player.page;
  await player.sees("#credits", "300");
  await player.hidePanels();
  await player.seesPixels("relay-empty", 1000, grass, ROUND_THAT_PLACE);
  assert.equal(await player.countPixels("relay-empty", bluish, ROUND_THAT_PLACE), 0);

  await relay.stall(async () => {
    await keyboard.press("1");
    await mouse.click(BESIDE_THE_ROAD.x, BESIDE_THE_ROAD.y);
    // With nothing in hand, the only ghost left is that of the pending build.
    await keyboard.press("Escape");
    await player.seesPixels("relay-pending", 10, bluish, ROUND_THAT_PLACE);
    await player.sees("#credits", "300");
  });
  await player.sees("#credits", /^200$/);

  await player.page.click("#ready");
  await player.sees("#result h1", "Victory");
  assert.deepEqual(player.faults, []);
});
