// The administration page acts on the person whom it named, and names all whom a ban throws out.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { defenseAction, readSnapshot } from "redoubt-client/defense";
import { administer, buttonOf, CONFIRM, rowOf } from "./administered";
import type { Bot } from "./bot";
import { ownFaults } from "./hosted";
import type { Player } from "./player";

const SECRET = "thirty-two bytes, or else a few more";

interface Ban {
  name: string;
  network: string;
  since: string;
  until: string | null;
}

function ticketFor(sub: string): string {
  const claims = { sub, exp: Math.floor(Date.now() / 1000) + 3600 };
  const signed = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", SECRET).update(signed).digest("base64url")}`;
}

/** Resolves once the server has answered the command. */
async function confirm(host: Player, command: string): Promise<void> {
  await Promise.all([host.page.waitForResponse(`**/api/${command}`), host.press(CONFIRM)]);
}

/** Makes the page believe that its tab is hidden, and waits until it has stopped refreshing. */
function stopRefreshing({ page }: Player): Promise<void> {
  return page.evaluate(
    () =>
      new Promise<void>((stopped) => {
        const get = () => {
          stopped();
          return true;
        };
        Object.defineProperty(document, "hidden", { get, configurable: true });
      }),
  );
}

test("an action reaches the person in its dialog, though a newcomer has taken their seat", async (t) => {
  const server = await administer(t);
  const host = await server.signIn();
  const build = async (bot: Bot, cellX: number) => {
    const site = { cellX, cellZ: 4, y: NaN };
    return (await bot.command(defenseAction({ type: "build", kind: 0, site }))).structure;
  };

  for (const [round, [label, command]] of [
    ["Undo builds", "undo"],
    ["Kick", "kick"],
    ["Ban", "ban"],
  ].entries()) {
    await t.test(label, async () => {
      const [first, second] = [`Eve ${command}`, `Bob ${command}`];
      const address = (number: number) => `203.0.113.${10 * round + number}`;
      const match = await server.openMatch();
      const ada = await server.join(match, { name: `Ada ${command}`, address: address(1) });
      await ada.command({ type: "ready", ready: true });
      await ada.receives("snapshot", (snapshot) => readSnapshot(snapshot).wave > 0);
      const eve = await server.join(match, { name: first, address: address(2) });
      const evesTower = await build(eve, 6);
      await host.page.reload();
      await host.press(buttonOf(first, label));
      await host.sees("dialog h2", first);

      await server.kick(first);
      const bob = await server.join(match, { name: second, address: address(3) });
      const seats = await Promise.all([eve, bob].map((bot) => bot.receives("welcome")));
      assert.equal(seats[0].player, seats[1].player);
      const bobsTower = await build(bob, 8);
      if (command !== "undo") await host.page.check("dialog [name=undo]");
      if (command === "ban") await host.page.fill("dialog [name=duration]", "700");
      await confirm(host, command);

      assert.equal((await server.participant(second)).state, "playing");
      // Only a tower that still stands can be upgraded.
      await bob.command(defenseAction({ type: "upgrade", structure: bobsTower }));
      if (command === "kick") {
        await host.sees("dialog .fault", /^Refused/);
        await host.sees("dialog .about", "kicked");
        await host.screenshot("administration-refused");
        return;
      }
      await host.sees("#message", first);
      await ada.receives("snapshot", (snapshot) =>
        readSnapshot(snapshot).structuresRemoved.includes(evesTower),
      );
      if (command === "ban") await host.sees("#bans tr", new RegExp(`${first}${address(2)}`));
    });
  }

  await t.test("the table tells people from seats", async () => {
    const cells = (name: string) => host.page.locator(`${rowOf(name)} td`).allInnerTexts();
    const headings = await host.page.locator("#players th").allInnerTexts();
    assert.deepEqual(headings.slice(2, 6), ["Player", "Seat", "Host", "State"]);
    await host.sees(rowOf("Bob ban"));
    assert.deepEqual((await cells("Ada ban")).slice(2, 6), ["1", "1", "yes", "playing"]);
    assert.deepEqual((await cells("Eve ban")).slice(2, 6), ["2", "", "", "kicked"]);
    assert.deepEqual((await cells("Bob ban")).slice(2, 6), ["3", "2", "", "playing"]);
  });
  assert.deepEqual(ownFaults(host), []);
});

test("a ban's dialog says how long it lasts and whom it throws out", async (t) => {
  const server = await administer(t, `--ticket-secret=${SECRET}`);
  const matches: string[] = [];
  for (let i = 0; i < 2; i++) matches.push(await server.openMatch(ticketFor("opener")));
  const join = (match: number, name: string, address: string, account = name, spectator = false) =>
    server.join(matches[match], { name, address, ticket: ticketFor(account), spectator });
  await join(0, "Ada", "198.51.100.1");
  await join(0, "Eve", "203.0.113.7");
  await join(1, "Flatmate", "203.0.113.7");
  await join(1, "Alias", "2001:db8::1", "Eve", true);
  await join(1, "Neighbour", "203.0.113.8");
  const host = await server.signIn();
  const { page } = host;
  const named = async () => {
    const text = await page.innerText("dialog");
    return ["Ada", "Alias", "Flatmate", "Late", "Neighbour"].filter((name) => text.includes(name));
  };
  const bans = async () => (await server.admin<{ bans: Ban[] }>("bans")).bans;
  await host.sees(rowOf("Neighbour"));

  await t.test("for a range or an account, as it is typed", async (t) => {
    t.after(() => page.keyboard.press("Escape"));
    await host.press("#tools button:text-is('Ban')");
    await page.fill("dialog [name=network]", "203.0.113.0/24");
    assert.deepEqual(await named(), ["Flatmate", "Neighbour"]);
    await page.fill("dialog [name=network]", "203.0.113");
    await host.sees("dialog", "is not an address");
    await page.fill("dialog [name=network]", "");
    await page.fill("dialog [name=account]", "Eve");
    assert.deepEqual(await named(), ["Alias"]);
  });

  await t.test("a bare number is days, and no end has to be chosen", async () => {
    for (const [network, amount] of [
      ["192.0.2.1", "7"],
      ["192.0.2.2", ""],
    ]) {
      await host.press("#tools button:text-is('Ban')");
      await page.fill("dialog [name=network]", network);
      await page.fill("dialog [name=duration]", amount);
      if (amount === "") {
        await host.press(CONFIRM);
        await host.sees("dialog [name=duration]:invalid:focus");
        await page.selectOption("dialog select", "no end");
      }
      await confirm(host, "ban");
      await host.sees("#bans td", network);
      const { since, until } = (await bans()).at(-1) ?? assert.fail();
      const days = until && (Date.parse(until) - Date.parse(since)) / 86_400_000;
      assert.equal(days, amount === "" ? null : 7);
    }
  });

  await t.test("for a player, with one who comes at the last moment", async () => {
    await host.press(buttonOf("Eve", "Ban"));
    assert.deepEqual(await named(), ["Alias", "Flatmate"]);
    await page.fill("dialog [name=duration]", "12");
    await page.selectOption("dialog select", "hours");
    await stopRefreshing(host);
    await join(0, "Late", "203.0.113.7");
    await host.press(CONFIRM);
    await host.sees("dialog .fault", "Nobody is banned yet");
    assert.deepEqual(await named(), ["Alias", "Flatmate", "Late"]);
    assert.equal((await bans()).length, 2);
    await host.screenshot("administration-ban");

    await confirm(host, "ban");
    const { players } = await server.admin<{ players: Record<string, string>[] }>("players");
    const stayed = players.filter(({ state }) => state !== "kicked").map(({ name }) => name);
    assert.deepEqual(stayed.sort(), ["Ada", "Neighbour"]);
  });
  assert.deepEqual(ownFaults(host), []);
});
