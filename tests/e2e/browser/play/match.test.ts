// The browser client against the real server, driven by mouse and keyboard alone.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { browserFor } from "../browser";
import { type Area, fewFrames, grass, type Hue, noPicture, Player, SCREEN } from "../player";
import { openMatch, serverFor } from "../server";

// Places on the opening view of fixtures/yard.toml.
const BESIDE_THE_ROAD = { x: 390, y: 200 };
const ROUND_THAT_PLACE = { x: 365, y: 165, width: 50, height: 55 };
const THE_ROAD = { x: 270, y: 150, width: 100, height: 50 };
const THE_KEEP = { x: 320, y: 262 };

// Places on the farthest view of fixtures/plain.toml.
const BEYOND_THE_PLAIN = { x: 200, y: 60, width: 240, height: 20 };
const CORNERS_OF_THE_PLAIN = [
  { x: 190, y: 105, width: 30, height: 20 },
  { x: 420, y: 105, width: 30, height: 20 },
  { x: 135, y: 315, width: 30, height: 20 },
  { x: 475, y: 315, width: 30, height: 20 },
];

const area = ({ width, height }: Area) => width * height;

const firstPlayersBlue: Hue = (red, green, blue) => blue > green + 30 && green > red + 40;
const enemyRed: Hue = (red, green, blue) => red > 90 && red > 2.5 * Math.max(green, blue);
const notRed: Hue = (red, green, blue) => !enemyRed(red, green, blue);

async function setUp(t: TestContext, map = "yard", rules = "skirmish", ...flags: string[]) {
  const server = await serverFor(t, map, rules, ...flags);
  const browser = await browserFor(t);
  return {
    server,
    open: (url: string, ...prepare: (() => void)[]) =>
      Player.open(browser, url, [fewFrames, noPicture, ...prepare]),
  };
}

test("two friends join by link, see a tower kill, and win", async (t) => {
  const { server, open } = await setUp(t);
  const host = await open(await openMatch(server.url), () => {
    // As on a plain-HTTP address.
    Reflect.deleteProperty(Navigator.prototype, "clipboard");
  });
  await host.sees("#credits", "150");
  await host.page.click("#ready-panel .invite");
  await host.sees("#toast", "Link copied");
  const link = await host.page.inputValue("#invite-link");
  assert.match(link, /\?match=\w+$/);
  assert.equal(host.page.url(), link);

  const guest = await open(link);
  const both = [
    ["host", host],
    ["guest", guest],
  ] as const;
  await guest.sees("#readiness", "0 of 2");
  await guest.hidePanels();
  await guest.seesPixels("empty", (SCREEN.width * SCREEN.height) / 3, grass, {
    x: 0,
    y: 0,
    ...SCREEN,
  });
  assert.equal(await guest.countPixels("empty", firstPlayersBlue, ROUND_THAT_PLACE), 0);
  assert.equal(await guest.countPixels("empty", enemyRed, THE_ROAD), 0);

  await host.page.getByRole("button", { name: "gun" }).click();
  await host.page.mouse.click(BESIDE_THE_ROAD.x, BESIDE_THE_ROAD.y);
  await host.sees("#credits", /^50$/);
  await host.page.keyboard.press("Escape");
  for (const [who, player] of both)
    await player.seesPixels(`${who}-tower`, 10, firstPlayersBlue, ROUND_THAT_PLACE);

  for (const [, player] of both) await player.page.keyboard.press("r");
  // On a slow machine the match may be over by now, with the soldiers halted where they stood.
  await guest.seesPixels("battle", 20, enemyRed, THE_ROAD);
  for (const [, player] of both) {
    await player.sees("#outcome", "Victory");
    await player.sees("#result td[data-column=Kills]", /[1-9]/);
  }
  assert.deepEqual([...host.faults, ...guest.faults], []);
});

test("a player is told why not, lays walls, sells, and moves the camera", async (t) => {
  const { server, open } = await setUp(t);
  const player = await open(await openMatch(server.url));
  const { keyboard, mouse } = player.page;
  const drag = async (from: [number, number], to: [number, number]) => {
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 3 });
    await mouse.up();
  };
  await player.sees("#credits", "150");
  await player.sees(".marker.base");
  await player.press("#hint button");

  await keyboard.press("1");
  await mouse.move(THE_KEEP.x, THE_KEEP.y);
  await player.sees("#price-tag.refused", /base/);
  await mouse.click(THE_KEEP.x, THE_KEEP.y);
  await player.sees("#toast[data-tone=bad]", /base/);
  await mouse.click(BESIDE_THE_ROAD.x, BESIDE_THE_ROAD.y);
  await player.sees("#credits", /^50$/);

  await keyboard.press("2");
  await drag([200, 200], [280, 200]);
  await player.sees("#credits", /^3[68]$/);

  await keyboard.press("Escape");
  await mouse.click(BESIDE_THE_ROAD.x, BESIDE_THE_ROAD.y);
  await player.sees("#detail", /Gun.*Yours/s);
  await player.page.click("#sell");
  await player.sees("#credits", /^13[68]$/);

  await drag([300, 150], [450, 150]);
  await player.page.waitForFunction(() => {
    const label = document.querySelector(".marker.base")?.getBoundingClientRect();
    return label && label.left > 420;
  });
  assert.deepEqual(player.faults, []);
});

test("a player zooms out over a horde of 250,000, and sees it to its corners", async (t) => {
  const { server, open } = await setUp(t, "plain", "crawl", "--allow-load-test");
  const player = await open(await openMatch(server.url, { enemies: 250_000 }));
  await player.sees("#enemies", "250,000");
  await player.hidePanels();
  await player.seesPixels("horde", 20, enemyRed, BEYOND_THE_PLAIN);

  await player.page.mouse.move(SCREEN.width / 2, SCREEN.height / 2);
  await player.page.mouse.wheel(0, 5000);
  // Until the camera is all the way out, there are soldiers here.
  await player.seesPixels("horde", area(BEYOND_THE_PLAIN), notRed, BEYOND_THE_PLAIN);
  // A client's budget covers single soldiers only round the middle. These come from the density map.
  const quarter = area(CORNERS_OF_THE_PLAIN[0]) / 4;
  await player.seesPixels("horde", quarter, enemyRed, ...CORNERS_OF_THE_PLAIN);
  assert.deepEqual(player.faults, []);
});
