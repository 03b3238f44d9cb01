// A player's way back to their seat: after a reload, a cut link, and a restart behind a proxy.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startCaddy } from "./caddy";
import { buildGun, FREE_GROUND, host, ownFaults } from "./hosted";
import { DESKTOP } from "./player";
import { startRelay } from "./relay";

test("a reload and a cut link keep the seat, its towers and its credits", async (t) => {
  const { url, open } = await host(t, "drill");
  const relay = await startRelay(url);
  t.after(() => {
    relay.stop();
  });
  const player = await open(`${relay.url}?match=`);
  const { page } = player;
  await player.sees("#credits", "300");
  await buildGun(player);
  await player.sees("#credits", /^200$/);

  await page.reload();
  await player.sees("#credits", /^200$/);
  await player.sees("#readiness", "0 of 1");
  await player.touch(FREE_GROUND);
  await player.sees("#detail", /Gun.*Yours/s);

  // The order dies with the link. Its number must also be above those from before the reload.
  await relay.stall(async () => {
    await player.press("#upgrade");
    relay.cut();
  });
  await player.sees("#credits", /^50$/);

  // A window that a page opens starts with a copy of its storage, as a duplicated tab does.
  const opened = page.waitForEvent("popup");
  await page.evaluate(() => void window.open(location.href));
  const twin = await opened;
  await player.sees("#notice h1", "open elsewhere");
  await twin.close();
  await player.press("#reclaim");
  await page.locator("#notice").waitFor({ state: "hidden" });
  await player.sees("#credits", /^50$/);
  await player.sees("#readiness", "0 of 1");
  assert.deepEqual(ownFaults(player), []);
});

test("through Caddy and TLS, a match is played over a crash and an upgrade", async (t) => {
  const flags = ["--trusted-proxies=127.0.0.1", "--drain-seconds=0"];
  const { url, open, restart } = await host(t, "drill", ...flags);
  const caddy = await startCaddy(url);
  t.after(() => caddy.stop());
  const player = await open(`${caddy.url}?match=`, { ...DESKTOP, ignoreHTTPSErrors: true });
  await player.sees("#credits", "300");
  assert.equal(await caddy.statusOf("api/matches"), 200);
  for (const route of ["metrics", "healthz", "readyz", "admin", "admin/api/matches"]) {
    assert.equal(await caddy.statusOf(route), 404, route);
  }

  let loads = 0;
  player.page.on("load", () => loads++);
  await buildGun(player);
  await player.press("#ready");
  await player.sees("#credits", /^203$/);
  await player.touch(FREE_GROUND);
  await restart("SIGKILL", async () => {
    await player.sees("#reconnecting");
    await player.press("#upgrade");
  });
  await player.sees("#credits", /^53$/);

  // The server's reason stays, though the attempts that follow get no answer.
  await restart("SIGTERM", async () => {
    for (let i = 0; i < 2; i++) await player.page.waitForRequest("**/ws*");
    await player.sees("#reconnecting", "The server is shutting down.");
  });
  await player.press("#call");
  await player.sees("#outcome", "Victory");
  await player.sees("#result td[data-column=Spent]", /^250$/);
  assert.deepEqual([loads, ownFaults(player)], [0, []]);
});
