// A server with a data folder, and a browser, for as long as one test lasts.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { launchBrowser } from "./browser";
import { DESKTOP, type Device, fewFrames, noPicture, Player, type Preparation } from "./player";
import { startServer } from "./server";

/** Shares of the screen's sides, on the opening view of fixtures/yard.toml. */
export const FREE_GROUND = { x: 0.68, y: 0.485 };

export async function host(t: TestContext, rules: string, ...flags: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "redoubt-data-"));
  const start = (listen: string) =>
    startServer("yard", rules, [`--data-dir=${folder}`, ...flags], listen);
  let server = await start("127.0.0.1:0");
  t.after(async () => {
    await server.stop("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const { url } = server;
  return {
    url,
    open: (link: string, device: Device = DESKTOP, prepare: Preparation = fewFrames) =>
      Player.open(browser, link, [noPicture, prepare].flat(), device),
    /** Ends the server, and starts another at the same address once `during` has ended. */
    restart: async (signal: NodeJS.Signals, during: () => Promise<void>) => {
      await server.stop(signal);
      await during();
      server = await start(new URL(url).host);
    },
  };
}

/** Orders the first structure of the bar on FREE_GROUND, and puts it back. */
export async function buildGun(player: Player): Promise<void> {
  await player.press(".kind");
  await player.point(FREE_GROUND);
  await player.touch(FREE_GROUND);
  await player.press(".kind");
}

/** Leaves out what Chromium itself logs of each request and socket that fails. */
export function ownFaults({ faults }: Player): string[] {
  return faults.filter((fault) => !/^(Failed to load resource|WebSocket connection)/.test(fault));
}
