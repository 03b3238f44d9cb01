// A server that offers rally with the test's own map and rules, and a browser.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { browserFor } from "./browser";
import { DESKTOP, type Device, noPicture, Player } from "./player";
import { RallyDriver } from "./rally_driver";
import { FIXTURES, startServer } from "./server";

/** The map is `paddock`, and the rules are the name of a fixture. */
export async function hostRally(t: TestContext, rules: string) {
  const folder = mkdtempSync(join(tmpdir(), "redoubt-data-"));
  for (const [subfolder, name] of [
    ["maps", "paddock"],
    ["rules/rally", rules],
  ]) {
    mkdirSync(join(folder, subfolder), { recursive: true });
    copyFileSync(`${FIXTURES}/${name}.toml`, join(folder, subfolder, `${name}.toml`));
  }
  const server = await startServer("yard", "skirmish", [`--data-dir=${folder}`]);
  t.after(async () => {
    await server.stop("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  const browser = await browserFor(t);
  return {
    url: server.url,
    /** Opens the lobby. */
    open: async (device: Device = DESKTOP) => {
      const player = await Player.open(browser, server.url, noPicture, device);
      return { player, driver: new RallyDriver(player.page) };
    },
  };
}
