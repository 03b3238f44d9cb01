// What a banned player's browser shows, when the server refuses it every request.
import assert from "node:assert/strict";
import { test } from "node:test";
import { host } from "./hosted";
import { ANY_PORT, openMatch } from "./server";

test("a player who is banned while away is told why, on return and on a new page", async (t) => {
  const { url, open, admin, signal, start } = await host(t, "drill");
  const eve = await open(await openMatch(url));
  await eve.sees("#readiness", "0 of 1");

  // The ban is made at another address, so the page's sockets fail meanwhile.
  const probed = eve.page.waitForRequest((request) => request.method() === "POST");
  await signal("SIGKILL");
  await probed;
  await start(ANY_PORT);
  await admin("ban", { network: "127.0.0.1", reason: "<b>walls</b>" });
  await signal("SIGTERM");
  await start();

  await eve.sees("#notice", "banned from this server: <b>walls</b>");
  assert.equal((await eve.page.reload())?.status(), 403);
  await eve.sees("body", "banned from this server: <b>walls</b>");
});
