// Rally with fingers and with a gamepad, and its panels on a phone.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import type { OwnCar } from "redoubt-client/rally";
import { misplaced, overTheMiddle, tooSmall } from "./layout";
import { DESKTOP, type Device, PHONE } from "./player";
import { hostRally } from "./rally_server";
import { openMatch } from "./server";

async function joinOn(t: TestContext, device: Device) {
  const { url, open } = await hostRally(t, "endless_teams");
  const { player, driver } = await open(device);
  await player.page.goto(
    await openMatch(url, { game: "rally", map: "paddock", rules: "endless_teams" }),
  );
  /** Waits until the server's car passes the test. */
  const until = async (passes: (car: OwnCar) => boolean) => {
    while (!driver.car || !passes(driver.car)) await player.page.waitForTimeout(30);
  };
  return { player, until };
}

test(
  "rally suits a phone held either way, and two thumbs drive it",
  { timeout: 240_000 },
  async (t) => {
    const { player, until } = await joinOn(t, PHONE);
    const { page } = player;
    const faults: string[] = [];
    const inspect = async (screen: string, ...checks: (() => string[])[]) => {
      for (const [width, height] of [
        [667, 375],
        [375, 667],
      ]) {
        await page.setViewportSize({ width, height });
        await page.waitForFunction((wanted) => innerWidth === wanted, width);
        for (const check of checks) {
          faults.push(
            ...(await page.evaluate(check)).map((fault) => `${screen}, ${width} wide: ${fault}`),
          );
        }
        await player.screenshot(`rally-phone-${screen}-${width}`);
      }
    };
    await player.sees("#rally-team", "You drive for Blue");
    await player.press("#rally-switch");
    await player.sees("#rally-team", "You drive for Orange");
    await inspect("ready", tooSmall, misplaced);
    await player.press("#ready");
    await player.sees("#rally-pads");
    await inspect("racing", tooSmall, misplaced, overTheMiddle);
    assert.deepEqual(faults, []);

    const thumbOn = async (selector: string, across: number, id: number) => {
      const { x, y, width, height } =
        (await page.locator(selector).boundingBox()) ?? assert.fail(selector);
      return { x: x + width * across, y: y + height / 2, id };
    };
    const touchPoints = [
      await thumbOn("#rally-steer", 0.05, 0),
      await thumbOn("[data-control=boost]", 0.5, 1),
    ];
    const input = await page.context().newCDPSession(page);
    await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await until((car) => car.steer === -1 && car.boosting);
    await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await until((car) => car.steer === 0 && car.boost === 1);
    assert.deepEqual(player.faults, []);
  },
);

test(
  "a gamepad's stick steers by degrees, and its button boosts",
  { timeout: 240_000 },
  async (t) => {
    const { player, until } = await joinOn(t, DESKTOP);
    await player.press("#ready");
    await player.page.evaluate(() => {
      const buttons = Array.from({ length: 16 }, (_, i) => ({ value: i === 0 || i === 7 ? 1 : 0 }));
      const pad = { connected: true, axes: [0.6, 0], buttons } as unknown as Gamepad;
      navigator.getGamepads = () => [null, pad];
    });
    await until((car) => Math.abs(car.steer - 0.4) < 0.01 && car.boosting);
    assert.deepEqual(player.faults, []);
  },
);
