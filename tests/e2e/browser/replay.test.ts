// A match is played, and then watched again.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildGun, host, ownFaults } from "./hosted";
import { DESKTOP, type Player } from "./player";
import { secondPerFrame } from "./replay_clock";

/** Presses Play, and returns the first few times that the bar then shows. */
function timesOnPlaying({ page }: Player, count: number): Promise<(string | null)[]> {
  return page.locator("#replay-controls .now").evaluate(
    (now, wanted) =>
      new Promise<(string | null)[]>((resolve) => {
        const times = new Set([now.textContent]);
        new MutationObserver(() => {
          if (times.add(now.textContent).size === wanted) resolve([...times]);
        }).observe(now, { childList: true, characterData: true, subtree: true });
        document.querySelector<HTMLElement>("#play")?.click();
      }),
    count,
  );
}

test("a replay is reached from the result and the lobby, and watched with seek and speed", async (t) => {
  const { url, open } = await host(t, "skirmish");
  const player = await open(`${url}?match=`);
  await player.sees("#credits", "150");
  await buildGun(player);
  await player.press("#ready");
  await player.sees("#outcome", "Victory");
  const kills = await player.page.locator("#result td[data-column=Kills]").innerText();
  const name = await player.page.locator("#result .name").innerText();
  const link = await player.page.locator("#watch-replay:visible").getAttribute("href");
  await player.page.goto(url);

  const viewer = await open(url, DESKTOP, secondPerFrame);
  const { page } = viewer;
  await viewer.sees("#replays li", new RegExp(`Yard · Skirmish.*Victory.*${name}`, "s"));
  await viewer.press("#replays a");
  await viewer.sees("#outcome", "Victory");
  assert.equal(page.url(), link);
  await viewer.sees("#result td[data-column=Kills]", new RegExp(`^${kills}$`));
  await viewer.sees("#play[aria-label=Play]");

  const seek = async (seconds: number) => {
    await page.fill("#seek", String(seconds * 30));
    await viewer.sees("#replay-controls[aria-busy=false] .now", `0:0${seconds}`);
  };
  await seek(0);
  await viewer.sees("#enemies", /^\d$/);
  assert.equal(await page.isVisible("#result"), false);
  await seek(3);
  await viewer.sees("#enemies", /^\d\d$/);
  await page.locator("#seek").blur();
  await page.keyboard.press("3");
  await viewer.sees("#speeds [aria-pressed=true]", "2×");
  assert.deepEqual(await timesOnPlaying(viewer, 4), ["0:03", "0:05", "0:07", "0:09"]);
  await viewer.sees("#result td[data-column=Kills]", new RegExp(`^${kills}$`));
  assert.deepEqual([...player.faults, ...viewer.faults], []);

  await page.goto(`${url}?replay=gone`);
  await viewer.sees("#notice h1", "No such replay");
  assert.deepEqual(ownFaults(viewer), []);
});
