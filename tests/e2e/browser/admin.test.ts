// A host at the administration page, with a player whose name is markup.
import assert from "node:assert/strict";
import { test } from "node:test";
import { administer } from "./administered";
import { host } from "./hosted";
import { Player } from "./player";
import { gone } from "./steps";

const MARKUP = "<img src=x onerror=alert(1)>";

test("a host signs in, traces a match, bans its player and lifts the ban", async (t) => {
  const { url, opsUrl, token, browser, open } = await host(t, "drill");

  const eve = await open(url);
  await eve.type("#identity input", MARKUP);
  await eve.press("#create");

  const admin = await Player.open(browser, `${opsUrl}admin`, [], {
    viewport: { width: 1200, height: 900 },
  });
  await admin.type("#token", "not the tökén");
  await admin.sees("#message", "missing or wrong");
  assert.match(admin.faults.splice(0).join(), /401/);
  await admin.type("#token", token);
  await admin.sees("#players td", MARKUP);

  await admin.press("#matches button:text('Trace')");
  await admin.sees("#stages td", "physics");
  await admin.press("#players button:text-is('Ban')");
  await admin.sees("dialog h2", MARKUP);
  await admin.page.fill("dialog [name=duration]", "7");
  await admin.type("dialog [name=reason]", "<b>walls</b>");
  await admin.sees("#bans td", "<b>walls</b>");
  await eve.sees("#notice", /banned from this server until .*<b>walls<\/b>/);
  await admin.sees("#audit td", MARKUP);
  await admin.screenshot("administration");

  await admin.press("#bans button");
  await admin.press("dialog button[value=yes]");
  await admin.sees("#bans caption", "None.");
  assert.equal(await admin.page.locator("img, b").count(), 0);
  assert.deepEqual(admin.faults, []);
});

test("the table of matches names their games, if the server does", async (t) => {
  const server = await administer(t);
  await server.openMatch();
  const { matches } = await server.admin<{ matches: object[] }>("matches");
  const admin = await server.signIn();
  let game: string | undefined = "rally";
  await admin.page.route("**/api/matches", async (route) => {
    await route.fulfill({ json: { matches: matches.map((match) => ({ ...match, game })) } });
  });
  await admin.sees("#matches td", "rally");
  await admin.sees("#matches th", "Game");
  game = undefined;
  await gone(admin, "#matches th:text-is('Game')");
  await admin.page.close();
});
