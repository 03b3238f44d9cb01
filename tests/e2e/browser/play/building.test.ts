// Building and selling: what the page offers is what the server then does.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { decode } from "redoubt-client";
import { readSnapshot, type Structure } from "redoubt-client/defense";
import { browserFor } from "../browser";
import { DESKTOP, type Device, fewFrames, type Hue, noPicture, PHONE, Player } from "../player";
import { Projection } from "../projection";
import { openMatch, serverFor } from "../server";

/** The wide layout, with one pixel of a picture for each of the page. */
const SHARP: Device = { viewport: DESKTOP.viewport };
const WHOLE_SCREEN = { x: 0, y: 0, ...SHARP.viewport };
const YARD = [{ x: 32, y: 0, z: 44 }, [{ x: 32, y: 0, z: 12 }]] as const;
const yard = new Projection(...YARD, SHARP);

// The structures of fixtures/siege.toml.
const FLAK = { key: "1", cost: 640 };
const WALL = { key: "2", cost: 2 };
const LANCE = { key: "3", cost: 50 };

type Pixel = [number, number];

const refusedRed: Hue = (red, green, blue) => red > 150 && red > 1.8 * Math.max(green, blue);
const previewCyan: Hue = (red, green, blue) => blue > 200 && green > 200 && red < 150;
const secondPlayersOrange: Hue = (red, green, blue) => red > 1.25 * green && green > 2 * blue;

async function setUp(t: TestContext, order: object = {}) {
  const server = await serverFor(t, "yard", "siege");
  const browser = await browserFor(t);
  const link = await openMatch(server.url, order);
  return async (device = SHARP) => {
    const player = await Player.open(browser, link, [fewFrames, noPicture], device);
    await player.sees("#credits", "1,000");
    return player;
  };
}

/** Does something that changes the credits by at least `least`, and returns by how much it did. */
async function creditChange({ page }: Player, least: number, act: () => Promise<void>) {
  const before = Number((await page.textContent("#credits"))?.replaceAll(",", ""));
  await act();
  const change = await page.waitForFunction(
    ([before, least]) => {
      const now = Number(document.querySelector("#credits")?.textContent.replaceAll(",", ""));
      return Math.abs(now - before) >= least ? now - before : 0;
    },
    [before, least],
  );
  return change.jsonValue();
}

async function order({ page }: Player, { key }: typeof WALL, at: Pixel): Promise<void> {
  await page.keyboard.press("Escape");
  await page.keyboard.press(key);
  await page.mouse.click(...at);
  await page.keyboard.press("Escape");
}

async function build(player: Player, kind: typeof WALL, at: Pixel): Promise<void> {
  assert.equal(await creditChange(player, kind.cost, () => order(player, kind, at)), -kind.cost);
}

/** Orders are carried out in turn, so a lance that is bought afterwards shows all that came before. */
async function assertBuysNothing(player: Player, lanceAt: Pixel, act: () => Promise<void>) {
  const change = await creditChange(player, LANCE.cost, async () => {
    await act();
    await order(player, LANCE, lanceAt);
  });
  assert.equal(change, -LANCE.cost);
}

/** Leaves the button down. */
async function dragWalls({ page }: Player, from: Pixel, to: Pixel): Promise<void> {
  await page.keyboard.press("Escape");
  await page.keyboard.press(WALL.key);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
}

async function middleOf({ page }: Player, selector: string): Promise<Pixel> {
  const box = await page.locator(selector).boundingBox();
  assert.ok(box);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** Frees the ground under them. Markers in particular move about as other panels open. */
function removePanels({ page }: Player, selector: string): Promise<void> {
  return page.locator(selector).evaluateAll((panels) => {
    for (const { style } of panels) style.display = "none";
  });
}

/** Runs in a page, and names each panel or label through whose middle a click reaches the ground. */
function leakingPanels(): string[] {
  // A toast and a chat line fade away. This holds them where they can be seen.
  for (const animation of document.getAnimations()) animation.currentTime = 1000;
  const panels = document.querySelectorAll("#hud :is(.panel, nav, .marker, #chat-log > *)");
  return Array.from(panels)
    .filter((panel) => {
      const { x, y, width, height } = panel.getBoundingClientRect();
      const hit = document.elementFromPoint(x + width / 2, y + height / 2);
      return width > 0 && getComputedStyle(panel).opacity !== "0" && hit?.id === "field";
    })
    .map((panel) => panel.id || panel.className);
}

test("nothing is bought by accident, and a line shows its effect first", async (t) => {
  const player = await (await setUp(t))();
  const { page } = player;
  const { keyboard, mouse } = page;

  await t.test("a click on the card or on a marker does not reach the ground", async () => {
    await assertBuysNothing(player, yard.pixelOf(51, 35), async () => {
      await keyboard.press(WALL.key);
      await player.sees("#detail", "Wall");
      await mouse.click(...(await middleOf(player, "#detail")));
      await mouse.click(...(await middleOf(player, ".marker.base")));
    });
  });

  await t.test("nor does a click on any other panel", async () => {
    await keyboard.press("i");
    await player.press("#talk");
    await player.type("#chat input", "Hello");
    await player.sees("#chat .text", "Hello");
    await order(player, WALL, yard.pixelOf(51, 35));
    await player.sees("#toast", "already there");
    assert.deepEqual(await page.evaluate(leakingPanels), []);
  });
  // The navmesh has the colour of a previewed route, so it must go too.
  await keyboard.press("i");
  await removePanels(player, "#markers, #hint");

  await t.test("a right click or Escape during a drag cancels the line", async () => {
    await assertBuysNothing(player, yard.pixelOf(53, 35), async () => {
      await dragWalls(player, yard.pixelOf(11, 29), yard.pixelOf(21, 29));
      await mouse.down({ button: "right" });
      await mouse.up({ button: "right" });
      await mouse.up();
    });
    await assertBuysNothing(player, yard.pixelOf(55, 35), async () => {
      await dragWalls(player, yard.pixelOf(45, 35), yard.pixelOf(51, 35));
      await keyboard.press("Escape");
      await mouse.up();
      assert.ok(await page.isHidden("#detail"), "The release selected the lance under it.");
    });
  });

  await t.test("a dragged line shows the route that it would make", async () => {
    await player.hidePanels();
    await dragWalls(player, yard.pixelOf(1, 27), yard.pixelOf(41, 27));
    await player.sees("#price-tag", /21 × 2 = 42.*Route \d+ m longer/s);
    await player.seesPixels("line-route", 50, previewCyan, WHOLE_SCREEN);
    assert.equal(await creditChange(player, 42, () => mouse.up()), -42);
  });

  await t.test("a dragged line shows the cells that would be refused, and why", async () => {
    await dragWalls(player, yard.pixelOf(43, 27), yard.pixelOf(63, 27));
    await player.sees("#price-tag.refused", /9 × 2 = 18.*2 refused.*seal/s);
    await player.seesPixels("line-refused", 100, refusedRed, yard.areaOf(63, 27));
    assert.equal(await player.countPixels("line-refused", refusedRed, yard.areaOf(55, 27)), 0);
    assert.equal(await creditChange(player, 18, () => mouse.up()), -18);
  });

  await t.test("the base and a spawn each refuse with their own reason", async () => {
    for (const [z, cause, other] of [
      [41, "close to the base", "spawn|enemies"],
      [15, "enemies come in", "base"],
    ] as const) {
      await order(player, WALL, yard.pixelOf(31, z));
      await player.sees("#toast", cause);
      assert.doesNotMatch((await page.textContent("#toast")) ?? "", new RegExp(other));
    }
  });
  assert.deepEqual(player.faults, []);
});

test("a tap goes to the card or to the ground, never to both", async (t) => {
  const player = await (await setUp(t))(PHONE);
  const { page } = player;
  const { touchscreen, mouse } = page;
  const lanceAt = new Projection(...YARD, PHONE).pixelOf(21, 37);

  await t.test("a tap on the card buys nothing", async () => {
    const change = await creditChange(player, LANCE.cost, async () => {
      await player.press(".kind:has-text('Wall')");
      await player.sees("#detail", "Wall");
      const box = await page.locator("#detail").boundingBox();
      assert.ok(box);
      await touchscreen.tap(box.x + box.width / 2, box.y + 4);
      await player.press(".kind:has-text('Lance')");
      await touchscreen.tap(...lanceAt);
      await touchscreen.tap(...lanceAt);
      await player.press(".kind:has-text('Lance')");
    });
    assert.equal(change, -LANCE.cost);
    assert.deepEqual(await page.evaluate(leakingPanels), []);
  });

  await t.test(
    "a tap that selects a tower does not press the button that opens there",
    async () => {
      await removePanels(player, "#minimap, #next-wave, #markers, #hint");
      await touchscreen.tap(...lanceAt);
      await player.sees("#sell");
      const sellAt = await middleOf(player, "#sell");
      await page.keyboard.press("Escape");
      await mouse.move(...lanceAt);
      await mouse.down();
      await mouse.move(...sellAt);
      await mouse.up();
      // The camera follows in the next frame.
      await player.screenshot("phone-tower");
      await touchscreen.tap(...sellAt);
      await player.screenshot("phone-card");
      assert.ok(await page.isVisible("#sell"));
    },
  );
});

test("the card and the ghost offer only what the server will do", async (t) => {
  const open = await setUp(t);
  const [host, guest] = [await open(), await open()];
  const { page } = host;
  const { keyboard, mouse } = page;
  const [hostsFlak, guestsFlak] = [yard.pixelOf(41, 21), yard.pixelOf(15, 35)];
  const select = async (at: Pixel) => {
    await keyboard.press("Escape");
    await mouse.click(...at);
    await host.sees("#detail");
  };
  const disabled = () =>
    page.locator("#detail button:disabled:visible").evaluateAll((all) => all.map(({ id }) => id));

  for (const player of [host, guest]) await removePanels(player, "#markers, #hint");
  await build(host, FLAK, hostsFlak);
  await build(guest, FLAK, guestsFlak);
  for (const player of [host, guest]) await player.page.keyboard.press("r");

  await t.test("another player's structure cannot be changed", async () => {
    await host.seesPixels("owned", 10, secondPlayersOrange, yard.areaOf(15, 35));
    await select(guestsFlak);
    await host.sees("#detail", /Only its owner/);
    assert.deepEqual(await disabled(), ["upgrade", "priority", "sell"]);
  });

  await t.test("a structure whose builder has left is neutral, and open to all", async () => {
    await host.sees("#clock");
    await host.press(".standing:not(.you)");
    await host.press("#kick");
    await guest.sees("#notice h1", /kicked/i);
    await guest.page.close();
    await select(guestsFlak);
    await host.sees("#detail", /builder has left/);
    await host.press("#priority");
    await host.sees("#priority", "First");
    assert.equal(await page.textContent("#sell .price"), "+0");
    assert.equal(await host.countPixels("left", secondPlayersOrange, yard.areaOf(15, 35)), 0);
  });

  await t.test("nothing is sold while a wave is overdue", async () => {
    await select(hostsFlak);
    await host.sees("#detail", /overdue/);
    assert.deepEqual(await disabled(), ["sell"]);
    await host.screenshot("overdue");
  });

  await t.test("nothing is upgraded without the credits", async () => {
    await build(host, LANCE, yard.pixelOf(45, 31));
    await host.sees("#enemies", /^0$/);
    await select(hostsFlak);
    await page.locator("#detail", { hasText: /credits/, hasNotText: /overdue/ }).waitFor();
    assert.deepEqual(await disabled(), ["upgrade"]);
  });

  await t.test("nothing is offered in a pause", async () => {
    await keyboard.press("p");
    await host.sees("#paused");
    try {
      assert.deepEqual(await disabled(), ["upgrade", "priority", "sell"]);
      await host.sees("#detail", /paused/);
      await keyboard.press(WALL.key);
      await mouse.move(...yard.pixelOf(21, 31));
      await host.sees("#price-tag.refused", /paused/);
      await host.seesPixels("paused", 100, refusedRed, yard.areaOf(21, 31));
    } finally {
      await host.press("#resume");
      await page.locator("#paused").waitFor({ state: "hidden" });
    }
  });

  await t.test("a damaged tower sells for the price that it shows", async () => {
    await select(hostsFlak);
    const shown = Number(await page.textContent("#sell .price"));
    // 640 × 0.75 × 199/200 is 477.6.
    assert.deepEqual([shown, await creditChange(host, 1, () => host.press("#sell"))], [477, 477]);
  });
  assert.deepEqual(host.faults, []);
});

test("a player builds on Crossing's bridge and under it", async (t) => {
  const player = await (await setUp(t, { map: "crossing" }))();
  const { page } = player;
  const { mouse } = page;
  const [deckM, gorgeM] = [9.3, 1];
  const spawns = [
    { x: 186, y: deckM, z: 88 },
    { x: 116, y: deckM, z: 134 },
  ];
  const crossing = new Projection({ x: 48, y: deckM, z: 92 }, spawns, SHARP);
  const built = new Map<number, Structure>();
  page.on("websocket", (socket) => {
    socket.on("framereceived", ({ payload }) => {
      const message = typeof payload === "string" ? null : decode(new Uint8Array(payload));
      if (message?.type === "snapshot")
        for (const each of readSnapshot(message).structures) built.set(each.id, each);
    });
  });
  await page.reload();
  await player.sees("#credits", "1,000");

  await removePanels(player, "#markers, #hint");

  // Look at the middle of the bridge from the south, and from low down.
  await mouse.move(600, 250);
  await mouse.down({ button: "right" });
  await mouse.move(300, 200);
  await mouse.up({ button: "right" });
  crossing.rig.turn(1.8, -0.3);
  // The minimap takes the shape of the map in the first frame.
  await player.screenshot("bridge");
  const minimap = await page.locator("#minimap").boundingBox();
  assert.ok(minimap);
  await mouse.click(
    minimap.x + (minimap.width * 116) / 200,
    minimap.y + (minimap.height * 88) / 144,
  );
  crossing.rig.shift(116 - crossing.rig.focus.x, 88 - crossing.rig.focus.z);
  await player.screenshot("bridge");

  for (const y of [deckM, gorgeM]) await build(player, LANCE, crossing.pixelOf(117, 89, y));
  await player.screenshot("bridge");
  const onTheSpan = [...built.values()].filter(({ cellZ }) => cellZ >= 41 && cellZ <= 46);
  assert.deepEqual(
    onTheSpan.map(({ y }) => (y > 8 ? "deck" : "gorge")),
    ["deck", "gorge"],
  );
  assert.deepEqual(player.faults, []);
});
