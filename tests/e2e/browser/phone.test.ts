// A small phone, upright and sideways, with fingers.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { browserFor } from "./browser";
import { host } from "./hosted";
import { misplaced, overTheMiddle, tooSmall } from "./layout";
import { DESKTOP, type Device, fewFrames, noPicture, PHONE, Player } from "./player";
import { openMatch, serverFor } from "./server";

const UPRIGHT = { width: 375, height: 667 };
const SIDEWAYS = { width: 667, height: 375 };
const WIDEST_SMALL = { width: 900, height: 600 };
const LONG_NAME = "Wilhelmina Wolfeschlegelsteiner";

type Size = Device["viewport"];
type Pixel = readonly [x: number, y: number];

async function resize(page: Page, size: Size): Promise<void> {
  await page.setViewportSize(size);
  await page.waitForFunction(
    ({ width, height }) => innerWidth === width && innerHeight === height,
    size,
    { polling: 20 },
  );
}

/** Puts fingers down at the first pixels, moves them to each of the next, and lifts them. */
async function swipe(page: Page, ...steps: readonly (readonly Pixel[])[]): Promise<void> {
  const input = await page.context().newCDPSession(page);
  for (const [step, fingers] of steps.entries()) {
    await input.send("Input.dispatchTouchEvent", {
      type: step === 0 ? "touchStart" : "touchMove",
      touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
    });
  }
  await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** Returns once a frame has been drawn, and so has acted on all earlier input. */
function nextFrame(page: Page): Promise<unknown> {
  return page.evaluate(() => new Promise((drawn) => requestAnimationFrame(drawn)));
}

test("every screen of a match suits a phone, held either way", async (t) => {
  const { url, open } = await host(t, "parade");
  const player = await open(url, { ...PHONE, viewport: UPRIGHT });
  const { page } = player;
  const faults = {
    "controls are 44 px and text is 12 px": [] as string[],
    "panels fit the screen and keep off each other": [] as string[],
    "panels leave the middle of the field open": [] as string[],
    "the Next panel names the enemies and gives advice": [] as string[],
    "a tower's card shows its figures": [] as string[],
    "the player list leaves a vote uncovered": [] as string[],
  };
  const [sizes, places, field, next, card, vote] = Object.values(faults);

  type Check = readonly [found: string[], look: () => Promise<string[]>];
  const openField: Check = [field, () => page.evaluate(overTheMiddle)];
  const shows = (found: string[], selector: string, text: RegExp): Check => [
    found,
    async () => {
      const shown = await page.innerText(selector);
      return (await page.isVisible(selector)) && text.test(shown) ? [] : [`no ${text.source}`];
    },
  ];
  const inspect = async (screen: string, ...more: Check[]) => {
    const always: Check[] = [
      [sizes, () => page.evaluate(tooSmall)],
      [places, () => page.evaluate(misplaced)],
    ];
    for (const size of [SIDEWAYS, UPRIGHT]) {
      await resize(page, size);
      for (const [found, look] of [...always, ...more]) {
        found.push(...(await look()).map((fault) => `${screen}, ${size.width} wide: ${fault}`));
      }
    }
  };

  const link = await openMatch(url);
  await player.sees("#matches li");
  await inspect("lobby");

  await page.goto(link);
  await player.sees("#hint");
  await inspect("before the start", openField, shows(next, "#next-wave", /Soldier.*long maze/s));

  await player.press(".kind:has-text('Cannon')");
  await player.sees("#detail", "Cannon");
  const figures = shows(card, "#detail", /Damage\s+\d.*Range\s+\d/is);
  await inspect("tower in hand", openField, figures);
  await nextFrame(page);
  const site = { x: 0.75, y: 0.45 };
  await player.touch(site);
  await player.sees("#price-tag", "Tap again");
  await player.touch(site);
  await player.sees("#credits", /^1,\d+$/);
  await player.press(".kind:has-text('Cannon')");

  const guest = await open(link, DESKTOP);
  await guest.type("#ready-panel input", LONG_NAME);
  await guest.press("#ready");
  await player.sees("#readiness", "1 of 2");
  await inspect("as the host of two", openField);
  await player.press("#ready");
  await player.sees("#call");
  await inspect("in play", openField, shows(next, "#next-wave", /Runner.*frost.*Juggernaut/s));

  await t.test("the Next panel's heading hides the advice, and then shows all of it", async () => {
    await player.press("#next-wave .title");
    assert.doesNotMatch(await page.innerText("#next-wave"), /frost|long maze/);
    await player.press("#next-wave .title");
    assert.match(await page.innerText("#next-wave"), /long maze.*frost/s);
  });

  await nextFrame(page);
  await player.touch(site);
  await player.sees("#sell");
  await inspect("tower chosen", openField, figures);

  await player.press("#show-menu");
  await inspect("menu");
  await player.press("#menu .primary");

  await guest.press("#talk");
  await guest.type("#chat input", "Walls on the left, please");
  await player.sees("#chat .text", "Walls");
  await player.press("#talk");
  await inspect("chat");
  await page.keyboard.press("Escape");

  await player.press("#show-players");
  await player.press(".standing:has-text('Wilhelmina')");
  await player.sees("#player-actions");
  await inspect("players");
  for (const size of [WIDEST_SMALL, SIDEWAYS, UPRIGHT]) {
    await resize(page, size);
    // On a loaded machine a vote may lapse before it is measured. It is then moved again.
    for (let measured = false; !measured;) {
      if (!(await page.isVisible("#ballot"))) await guest.page.keyboard.press("p");
      await player.sees("#ballot");
      const [small, wrong] = [await page.evaluate(tooSmall), await page.evaluate(misplaced)];
      measured = await page.isVisible("#ballot");
      sizes.push(...small.map((fault) => `vote, ${size.width} wide: ${fault}`));
      vote.push(...wrong.filter((fault) => fault.includes("#ballot")));
    }
  }
  await player.press("#show-players");

  await guest.press("#call");
  await player.sees("#outcome", "Defeat");
  await player.sees("#watch-replay");
  await inspect("result");
  await guest.page.close();

  await player.press("#watch-replay");
  await player.sees("#replay-controls");
  await inspect("replay");
  await page.fill("#seek", (await page.getAttribute("#seek", "max")) ?? "");
  await player.sees("#outcome");
  await inspect("end of the replay");

  await page.goto(`${url}?match=gone`);
  await player.sees("#notice h1", "No such match");
  await inspect("notice");

  for (const [promise, found] of Object.entries(faults)) {
    await t.test(promise, () => {
      assert.deepEqual(found, []);
    });
  }
  assert.deepEqual(player.faults, []);
});

for (const viewport of [UPRIGHT, SIDEWAYS]) {
  test(`fingers build and zoom at ${viewport.width} x ${viewport.height}`, async (t) => {
    const server = await serverFor(t, "flanks", "parade");
    const browser = await browserFor(t);
    const link = await openMatch(server.url);
    const player = await Player.open(browser, link, [fewFrames, noPicture], { ...PHONE, viewport });
    const { page } = player;
    const [x, y] = [viewport.width / 2, viewport.height / 2];
    await player.press("#hint button");

    await player.press(".kind");

    const tagX = async () => {
      await nextFrame(page);
      const tag = page.locator("#price-tag");
      return (await tag.isVisible()) ? ((await tag.boundingBox())?.x ?? NaN) : NaN;
    };

    await t.test("a tap on the top of a ghost builds it", async () => {
      await page.touchscreen.tap(x - 60, y + 40);
      assert.ok((await tagX()) > 0, "There is no ghost.");
      await page.touchscreen.tap(x - 60, y + 26);
      assert.equal(await tagX(), NaN, "The ghost is still there.");
      await player.sees("#credits", /^1,\d+$/);
    });

    await t.test("a ghost follows a drag", async () => {
      const basePlace = () => page.locator(".marker.base").boundingBox();
      const base = await basePlace();
      await page.touchscreen.tap(x - 60, y - 50);
      const before = await tagX();
      await swipe(page, [[x - 60, y - 50]], [[x, y - 50]], [[x + 80, y - 50]]);
      const moved = (await tagX()) - before;
      assert.ok(moved > 100, `The ghost moved by ${moved} px.`);
      assert.deepEqual(await basePlace(), base, "The camera moved.");
    });

    await t.test("the farthest zoom shows both spawns", async () => {
      await page.reload();
      await player.sees("#credits");
      const span = (half: number): Pixel[] => [
        [x - half, y],
        [x + half, y],
      ];
      for (let pinches = 0; pinches < 2; pinches++) await swipe(page, span(90), span(40), span(10));
      // The camera eases to its goal, and is there to the pixel after this many frames.
      for (let frame = 0; frame < 6; frame++) await nextFrame(page);
      // A label points straight down at a spawn that is in sight, and sideways to one that is not.
      const bearings = await page
        .locator(".marker.enemy")
        .evaluateAll((labels) => labels.map(({ style }) => style.getPropertyValue("--bearing")));
      assert.deepEqual(bearings, [`${Math.PI}rad`, `${Math.PI}rad`]);
    });
    assert.deepEqual(player.faults, []);
  });
}
