// The shell with a game other than tower defense: one that it has a GameClient for, and one that it has not.
import { build } from "esbuild";
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { NoticeKind } from "redoubt-client";

import { browserFor } from "./browser";
import { FakeServer } from "./counter/fake_server";
import { notice } from "./counter/messages";
import { fewFrames, grass, noPicture, Player } from "./player";
import { serverFor } from "./server";
import { gone, rowOf } from "./steps";

async function bundleCounter(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: ["tests/e2e/browser/counter/main.ts"],
    tsconfig: "client/web/tsconfig.json",
    nodePaths: ["client/web/node_modules"],
    loader: { ".html": "text" },
    bundle: true,
    format: "esm",
    write: false,
  });
  return outputFiles[0].text;
}

/** Opens the lobby. Without `script`, the page is the one that the server has built in. */
async function setUp(t: TestContext, script?: string) {
  const { url } = await serverFor(t, "yard", "drill");
  const player = await Player.open(await browserFor(t), url, [fewFrames, noPicture]);
  const server = new FakeServer();
  await server.attach(player.page);
  if (script)
    await player.page.route("**/app.js", (route) =>
      route.fulfill({ contentType: "text/javascript", body: script }),
    );
  await player.page.reload();
  await player.sees("#create:enabled");
  return { url, player, server };
}

test("a second game gets the whole shell", async (t) => {
  const { url, player, server } = await setUp(t, await bundleCounter());
  const { page } = player;

  await t.test("the lobby lists its matches, and offers it with its own rules", async () => {
    await player.sees("#matches li", /Counting · Flat · Pair.*Running/s);
    await player.sees("#choose-difficulty");
    await player.press("#choose-game .option:has-text('Counting')");
    assert.deepEqual(await page.locator("#choose-rules .option").allInnerTexts(), ["Pair"]);
    assert.equal(await page.isVisible("#choose-difficulty"), false);
    await player.screenshot("counter-lobby");
    await player.press("#create");
    await player.sees("#goal", "Count to 2");
    const [{ game, rules, difficulty }] = server.requests;
    assert.deepEqual([game, rules, difficulty], ["counter", "pair", undefined]);
  });

  await t.test("quick play asks for it", async () => {
    await page.goto(url);
    await player.sees("#create:enabled");
    await player.press("#quick-play");
    await player.sees("#readiness", "0 of 1");
    assert.deepEqual(server.hellos.at(-1), ["counter", ""]);
  });

  await t.test("it has its own panel and the terrain, and nothing of tower defense", async () => {
    await player.sees("#bottom #count", "0");

    await player.seesPixels("counter", 5000, grass, { x: 170, y: 200, width: 300, height: 100 });
    await player.press("#show-players");
    await player.sees(`${rowOf("Ada")}.you`);
    assert.equal(await page.locator("#build, #progress, #minimap, [data-gift]").count(), 0);
  });

  await t.test("a refusal is shown, and a command is sent once the match runs", async () => {
    await player.press("#count");
    await player.sees("#toast", "Wait for the start.");
    await page.keyboard.press("r");
    await gone(player, "#ready-panel");
    await player.press("#count");
    await player.sees("#count", "1");
  });

  await t.test("chat, votes, announcements and diagnostics work", async () => {
    await player.press("#talk");
    await player.type("#chat input", "Hello");
    await player.sees("#chat-log", "Hello");
    await player.press("#pause");
    await player.press("#resume");
    await gone(player, "#paused");
    server.broadcast(notice(NoticeKind.Announcement, "Back at six"));
    await player.sees("#announcement", "Back at six");
    await page.keyboard.press("i");
    await player.sees("#diagnostics .trip", /\d ms/);
    await page.keyboard.press("i");
  });

  await t.test("it reconnects with its token, and the result lists its statistics", async () => {
    await server.dropSocket();
    await gone(player, "#announcement");
    assert.equal(server.hellos.at(-1)?.[1], "secret");
    await player.press("#count");
    await player.sees("#outcome", "Victory");
    await player.sees("#result tr.you td[data-column='Total clicks']", "2");
    await player.screenshot("counter-result");
  });

  await t.test("its replay plays and seeks", async () => {
    await player.press("#watch-replay");
    await player.sees("#replay-controls");
    await player.sees("#outcome", "Victory");
    await player.sees("#play[aria-label=Play]");
    await page.fill("#seek", "60");
    await player.sees("#count", "1");
    await gone(player, "#result");
  });
  assert.deepEqual(player.faults, []);
});

test("a game with no GameClient is not offered, and its match and replay say why", async (t) => {
  const { url, player, server } = await setUp(t);
  assert.equal(await player.page.isVisible("#choose-game"), false);
  await player.press("#create");
  await player.sees("#notice", /cannot show that game.*counter/s);
  assert.deepEqual(
    server.requests.map((request) => "game" in request),
    [false],
  );
  await player.page.goto(`${url}?replay=m1`);
  await player.sees("#notice", /cannot show that game.*counter/s);
  assert.deepEqual(player.faults, []);
});
