// Whole rallies against the real server, driven by the keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Hue } from "../player";
import { hostRally } from "../rally_server";

// Places on the picture of a DESKTOP, which is drawn at half size.
const OWN_CAR = { x: 200, y: 140, width: 60, height: 60 };
const OVERHEAD = { x: 130, y: 0, width: 200, height: 20 };

const firstPlayersBlue: Hue = (red, green, blue) => blue > green + 30 && green > red + 40;
const sky: Hue = (red, green, blue) => blue > 150 && blue >= green && green >= red;

test("two friends choose rally, race to a result, and get a rematch and a replay", async (t) => {
  const { open } = await hostRally(t, "dash");
  const { player: host, driver } = await open();
  for (const choice of ["Rally", "Paddock", "Dash"])
    await host.press(`#new-match label:has-text("${choice}")`);
  const createShows = () =>
    (document.querySelector("#create")?.getBoundingClientRect().bottom ?? Infinity) <= innerHeight;
  await host.page.locator("#lobby").evaluate((lobby) => (lobby.scrollTop = 0));
  assert.ok(await host.page.evaluate(createShows));
  await host.press("#create");
  await host.sees("#readiness", "0 of 1");
  await host.hidePanels();
  await host.seesPixels("rally-start", 150, firstPlayersBlue, OWN_CAR);
  assert.ok((await host.countPixels("rally-start", sky, OVERHEAD)) > 2000);

  const { player: guest } = await open();
  await guest.sees("#matches li", /Rally.*1\/16 players/s);
  await guest.press("#matches .join");
  await guest.sees("#readiness", "0 of 2");
  for (const player of [host, guest]) await player.press("#ready");
  await driver.raceUntil("#outcome", 12);
  await host.sees("#outcome", "Victory");
  await host.sees("#result td[data-column=Flags]", /^[34]$/);
  await guest.sees("#outcome", "2nd place");

  await guest.press("#watch-replay");
  await guest.sees("#rally-follow");
  await guest.sees("#rally-leaders li:nth-child(2)");
  await host.press("#rematch");
  await host.sees("#readiness", "0 of 1");
  assert.deepEqual([...host.faults, ...guest.faults], []);
});
