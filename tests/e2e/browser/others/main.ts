// Usage: [firefox] [webkit]. Plays a match in each, from the lobby to its result, by mouse and keys.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PNG } from "pngjs";
import { type Area, countIn, grass, type Hue, SCREENSHOTS } from "../player";
import { startServer } from "../server";
import type { Driver, Launch, Pixel } from "./driver";
import { launchFirefox } from "./firefox";
import { refuseAll, withPrelude } from "./front";
import { launchWebKit } from "./webkit";

const BROWSERS: Record<string, (launch: Launch) => Promise<Driver>> = {
  firefox: launchFirefox,
  webkit: launchWebKit,
};
const TIMEOUT_MS = 90_000;

// Places on the opening view of fixtures/yard.toml, from the middle of the window, in its heights.
const TOWER = { x: 0.175, y: 0 };
const WALL = [
  { x: -0.3, y: 0 },
  { x: -0.2, y: 0 },
  { x: -0.1, y: 0 },
];
const ROUND_THE_TOWER = { x: 0.11, y: -0.09, width: 0.13, height: 0.14 };
const THE_ROAD = { x: -0.12, y: -0.2, width: 0.24, height: 0.2 };
const THE_MIDDLE = { x: -0.4, y: -0.2, width: 0.8, height: 0.4 };

const firstPlayersBlue: Hue = (red, green, blue) => blue > green + 30 && green > red + 40;
const enemyRed: Hue = (red, green, blue) => red > 90 && red > 2.5 * Math.max(green, blue);

/** Runs in each page before its own script. The record outlasts the move from lobby to match. */
function recordFaults(): void {
  const record = (fault: unknown) => {
    sessionStorage.setItem("faults", `${sessionStorage.getItem("faults") ?? ""}${String(fault)}\n`);
  };
  sessionStorage.setItem("faults", sessionStorage.getItem("faults") ?? "");
  addEventListener("error", ({ message }) => {
    record(message);
  });
  addEventListener("unhandledrejection", ({ reason }) => {
    record(reason);
  });
  addEventListener("securitypolicyviolation", ({ violatedDirective, sourceFile }) => {
    // For each screenshot Playwright adds a <style>, from no script file, which the policy blocks.
    if (violatedDirective === "style-src-elem" && !sourceFile.endsWith(".js")) return;
    record(`${violatedDirective} in ${sourceFile}`);
  });
  // three.js reports a shader that does not compile here.
  console.error = console.warn = (...parts: unknown[]) => {
    record(parts.join(" "));
  };
}

async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + TIMEOUT_MS;
  let failure: unknown;
  // A script fails if the page is replaced under it.
  while (!(await holds().catch((error: unknown) => void (failure = error)))) {
    if (Date.now() > deadline) throw new Error(`Waited in vain for ${what}.`, { cause: failure });
    await sleep(100);
  }
}

/** The first visible element's text and middle, or null if there is none. */
function look(selector: string): (Pixel & { text: string }) | null {
  const part = document.querySelector<HTMLElement>(selector);
  const box = part?.getBoundingClientRect();
  if (!part || !box?.width) return null;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
  return { x, y, text: part.innerText };
}

async function play(name: string, driver: Driver, url: string): Promise<void> {
  const sees = (selector: string, text = /(?:)/) =>
    until(`${selector} to match ${String(text)}`, async () => {
      const seen = await driver.evaluate(look, selector);
      return seen !== null && text.test(seen.text);
    });
  const press = async (selector: string) => {
    await sees(selector);
    const { x, y } = (await driver.evaluate(look, selector)) ?? assert.fail(`${selector} is gone.`);
    await driver.drag({ x, y });
  };
  const screenshot = async (picture: string) => {
    const png = await driver.screenshot();
    writeFileSync(join(SCREENSHOTS, `${name}-${picture}.png`), png);
    return PNG.sync.read(png);
  };

  await driver.goto(url);
  await sees("#create:enabled");
  await until("the pictures of the maps", () =>
    driver.evaluate(() => Array.from(document.images).every((image) => image.naturalWidth > 0)),
  );
  await screenshot("lobby");
  const [width, height] = await driver.evaluate(() => [innerWidth, innerHeight]);
  const pixelOf = ({ x, y }: Pixel) => ({
    x: Math.round(width / 2 + x * height),
    y: Math.round(height / 2 + y * height),
  });
  /** How much of the area has the hue, from 0 to 1. */
  const shareOf = async (picture: string, hue: Hue, area: Area) => {
    const size = {
      width: Math.round(area.width * height),
      height: Math.round(area.height * height),
    };
    const count = countIn(await screenshot(picture), hue, { ...pixelOf(area), ...size });
    return count / (size.width * size.height);
  };
  const seesPixels = (picture: string, share: number, hue: Hue, area: Area) =>
    until(`${hue.name} in ${picture}`, async () => (await shareOf(picture, hue, area)) > share);

  await press("#create");
  await sees("#credits", /^150$/);
  await seesPixels("field", 0.5, grass, THE_MIDDLE);
  assert.equal(await shareOf("field", firstPlayersBlue, ROUND_THE_TOWER), 0);
  assert.equal(await shareOf("field", enemyRed, THE_ROAD), 0);

  await press(".kind");
  await driver.drag(pixelOf(TOWER));
  await sees("#credits", /^50$/);
  await driver.pressKey("2");
  await sees("#detail", /Wall/);
  await driver.drag(...WALL.map(pixelOf));
  await sees("#credits", /^3\d$/);
  await driver.pressKey("2");
  await seesPixels("built", 0.003, firstPlayersBlue, ROUND_THE_TOWER);

  await press("#ready");
  // On a slow machine the match may be over by now, with the soldiers halted behind the result.
  const showPanels = (opacity: string) =>
    driver.evaluate(
      (to) => document.getElementById("hud")?.style.setProperty("opacity", to),
      opacity,
    );
  await showPanels("0");
  await seesPixels("battle", 0.01, enemyRed, THE_ROAD);
  await showPanels("1");
  await sees("#outcome", /Victory/i);
  await sees("#result td[data-column=Kills]", /[1-9]/);
  await screenshot("result");
  assert.equal(await driver.evaluate(() => sessionStorage.getItem("faults")), "");
}

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(BROWSERS)) {
  test(`a match is played to its result in ${name}`, { timeout: 600_000 }, async (t) => {
    mkdirSync(SCREENSHOTS, { recursive: true });
    const home = mkdtempSync(join(tmpdir(), "redoubt-browser-"));
    const server = await startServer("yard", "skirmish", []);
    const front = await withPrelude(server.url, `(${recordFaults.toString()})();\n`);
    const strays = new Set<string>();
    const proxy = await refuseAll((target) => strays.add(target));
    let driver: Driver | undefined;
    try {
      const inherited = Object.entries(process.env).filter(([key]) => !key.startsWith("XDG_"));
      const env = { ...(Object.fromEntries(inherited) as Record<string, string>), HOME: home };
      driver = await BROWSERS[name]({ proxyPort: proxy.port, env });
      t.diagnostic(`${name} ${driver.version}`);
      await play(name, driver, `http://127.0.0.1:${front.port}/`);
      assert.deepEqual([...strays], [], "The browser asked for other hosts.");
    } finally {
      await Promise.allSettled([driver?.close(), server.stop("SIGKILL")]);
      front.close();
      proxy.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    }
  });
}
