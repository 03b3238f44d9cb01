// The daily challenge is played from the lobby, and its entry is watched from the leaderboards.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { host, ownFaults } from "./hosted";
import { misplaced, tooSmall } from "./layout";
import { PHONE } from "./player";
import { FIXTURES } from "./server";

const DAY_MS = 86_400_000;
const NAME = "<b>Ada</b>";
const STORE = `
import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as database:
    database.execute("INSERT INTO daily_challenges VALUES (?, '7', ?)", sys.argv[2:])`;

/** In place of what the search would find, a challenge that is won in ten seconds. */
function storeChallenge(folder: string): void {
  const textOf = (name: string) => readFileSync(`${FIXTURES}/${name}.toml`, "utf8");
  const rules = [{ name: "skirmish", text: textOf("skirmish") }];
  const content = JSON.stringify({ version: 1, map: textOf("yard"), rules });
  const today = String(Math.floor(Date.now() / DAY_MS));
  execFileSync("python3", ["-c", STORE, join(folder, "redoubt.db"), today, content]);
}

test("a daily match survives a crash, and its entry opens its replay", async (t) => {
  if (DAY_MS - (Date.now() % DAY_MS) < 300_000) {
    t.skip("The server's day is about to end.");
    return;
  }
  const { url, folder, open, restart } = await host(t, "siege", "--daily-attempts=1");
  storeChallenge(folder);
  const player = await open(url, PHONE);
  const { page } = player;
  await player.type("#identity input", NAME);
  await player.sees("#no-entries");
  await page.waitForFunction(
    () => document.querySelector<HTMLImageElement>("#daily img")?.naturalWidth === 256,
  );
  await player.press("#play-daily");
  await player.sees("#credits", "150");
  const id = new URL(page.url()).searchParams.get("match") ?? "";
  await restart("SIGKILL", () => player.sees("#reconnecting"));
  await page.locator("#reconnecting").waitFor({ state: "hidden" });
  await player.press("#ready");
  await player.sees("#outcome", "Victory");

  await page.goto(url);
  await player.sees("#leaderboards li", /1.*<b>Ada<\/b>.*Victory.*Watch/s);
  await player.press("#board-week");
  assert.deepEqual([await page.evaluate(tooSmall), await page.evaluate(misplaced)], [[], []]);
  await player.press("#leaderboards li a");
  await player.sees("#replay-controls[aria-busy=false]");
  assert.equal(page.url(), `${url}?replay=${id}`);

  await page.goto(url);
  await player.sees("#leaderboards li a");
  rmSync(join(folder, "replays", `${id}.rdr`));
  await page.locator("#leaderboards li a").waitFor({ state: "detached" });
  assert.deepEqual(ownFaults(player), []);
});
