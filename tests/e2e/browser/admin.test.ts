// A host at the administration page, with a player whose name is markup.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { launchBrowser } from "./browser";
import { fewFrames, noPicture, Player } from "./player";
import { startServer } from "./server";

const MARKUP = "<img src=x onerror=alert(1)>";

test("a host signs in, traces a match, bans its player and lifts the ban", async (t) => {
  const data = mkdtempSync(join(tmpdir(), "redoubt-"));
  const server = await startServer("yard", "drill", [`--data-dir=${data}`]);
  t.after(async () => {
    await server.stop("SIGKILL");
    rmSync(data, { recursive: true });
  });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const eve = await Player.open(browser, server.url, [fewFrames, noPicture]);
  await eve.type("#identity input", MARKUP);
  await eve.press("#create");

  const host = await Player.open(browser, `${server.opsUrl}admin`, [], {
    viewport: { width: 1200, height: 900 },
  });
  await host.type("#token", "not the tökén");
  await host.sees("#message", "missing or wrong");
  assert.match(host.faults.splice(0).join(), /401/);
  await host.type("#token", readFileSync(join(data, "admin.token"), "utf8").trim());
  await host.sees("#players td", MARKUP);

  await host.press("#matches button:text('Trace')");
  await host.sees("#stages td", "physics");
  await host.press("#players button:text-is('Ban')");
  await host.sees("dialog h2", MARKUP);
  await host.page.fill("dialog [name=duration]", "7");
  await host.type("dialog [name=reason]", "<b>walls</b>");
  await host.sees("#bans td", "<b>walls</b>");
  await eve.sees("#notice", /banned from this server until .*<b>walls<\/b>/);
  await host.sees("#audit td", MARKUP);
  await host.screenshot("administration");

  await host.press("#bans button");
  await host.press("dialog button[value=yes]");
  await host.sees("#bans caption", "None.");
  assert.equal(await host.page.locator("img, b").count(), 0);
  assert.deepEqual(host.faults, []);
});
