// Servers that are not open to guests.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { host, ownFaults } from "./hosted";
import { PHONE } from "./player";
import { become, buildWinningGun, rowOf } from "./steps";

const PASSWORD = "ключ & 100%";
const SECRET = "thirty-two bytes, or else a few more";

function ticketFor(name: string, lifeS: number, match?: string): string {
  const claims = { sub: name, name, exp: Math.floor(Date.now() / 1000) + lifeS, match };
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

test("a ticket's name is fixed, and a seat carries its holder into the rematch", async (t) => {
  const { url, open } = await host(t, "drill", `--ticket-secret=${SECRET}`);
  const olga = await open(`${url}#ticket=${ticketFor("Ольга", 3600)}`);
  const assertNameIsFixed = async (field: string) => {
    assert.equal(await olga.page.inputValue(field), "Ольга");
    assert.equal(await olga.page.isEditable(field), false);
  };
  await olga.sees("#create:enabled");
  await t.test("the lobby shows the name, read-only", () => assertNameIsFixed("#identity input"));
  await olga.screenshot("ticket-lobby");
  await olga.press("#create");
  await olga.sees("#readiness", "0 of 1");
  const link = olga.page.url();
  const forThisMatch = (name: string, at = link) =>
    `${at}#ticket=${ticketFor(name, 3600, new URL(link).searchParams.get("match") ?? "")}`;
  await olga.page.goto(url);
  await olga.page.goto(forThisMatch("Ольга"));
  await olga.sees(rowOf("Ольга"));
  await t.test("the match does too, after a return", () => assertNameIsFixed("#ready-panel input"));

  await buildWinningGun(olga);
  await olga.press("#ready");
  const other = await open(forThisMatch("Bob"));
  await other.sees(rowOf("Bob"));
  await become(other, "new tab");
  await olga.press("#call");
  await olga.sees("#outcome", "Victory");
  await olga.press("#rematch");
  await olga.page.waitForURL(({ href }) => href !== link);
  const rematch = olga.page.url();

  await t.test(
    "Rematch admits a player whose ticket was for one match, also on a reload",
    async () => {
      await olga.sees("#readiness", "0 of 1");
      await olga.page.reload();
      await olga.sees(rowOf("Ольга"));
    },
  );
  await t.test("its link admits one who had left before it was opened, in a new tab", async () => {
    await other.page.goto(rematch);
    await other.sees(`${rowOf("Bob")}.you`);
  });
  await t.test("a spectator is told that watching takes a new ticket", async () => {
    await other.page.goto(forThisMatch("Bob", `${rematch}&spectate=1`));
    await other.sees("#notice", /ticket to watch.*for another match.*rematch/s);
  });
  await t.test("the ticket's name is not saved as the player's own", async () => {
    const saved = await olga.page.evaluate(() => Object.values(localStorage).join());
    assert.doesNotMatch(saved, /Ольга/);
  });
  assert.deepEqual([olga, other].flatMap(ownFaults), []);
});
