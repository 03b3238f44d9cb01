// Servers that are not open to guests.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { host, ownFaults } from "./hosted";
import { PHONE } from "./player";

const PASSWORD = "ключ & 100%";
const SECRET = "thirty-two bytes, or else a few more";

function ticketFor(name: string, lifeS: number): string {
  const claims = { sub: "account-1", name, exp: Math.floor(Date.now() / 1000) + lifeS };
  const signed = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", SECRET).update(signed).digest("base64url")}`;
}

test("a password is asked for once in a tab, in the lobby or at a match's link", async (t) => {
  const { url, open } = await host(t, "drill", `--password=${PASSWORD}`);
  const first = await open(url);
  await first.type("#password-form input", "a guess");
  await first.sees("#password-form .fault", "not this server's password");
  await first.type("#password-form input", PASSWORD);
  await first.press("#create");
  await first.sees("#readiness", "0 of 1");

  const second = await open(first.page.url(), PHONE);
  await second.type("#password-form input", "a guess");
  await second.sees("#password-form .fault", "not this server's password");
  await second.type("#password-form input", PASSWORD);
  await second.sees("#readiness", "0 of 2");
  assert.deepEqual([first, second].flatMap(ownFaults), []);
});

test("a link's ticket lets its holder in under its name, and leaves the address bar", async (t) => {
  const { url, open } = await host(t, "drill", `--ticket-secret=${SECRET}`);
  const player = await open(`${url}?match=#ticket=${ticketFor("Ольга", -3600)}`);
  await player.sees("#notice", /needs a ticket.*expired/s);
  await player.page.goto(`${url}?match=&ticket=${ticketFor("Ольга", 3600)}`);
  await player.sees("#players .name", "Ольга");
  assert.match(player.page.url(), /\?match=\w+$/);
  assert.deepEqual(ownFaults(player), []);
});
