// The administration page stays up to date, or says why it is not, and loses nothing that was typed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { administer, buttonOf, CONFIRM, rowOf } from "./administered";
import { ownFaults } from "./hosted";

test("the page keeps a host informed", async (t) => {
  const server = await administer(t);
  const match = await server.openMatch();
  const join = (name: string, spectator = false) => server.join(match, { name, spectator });
  await join("Ada");
  const host = await server.signIn();
  const { page } = host;

  await t.test("tables refresh after Escape, and the focus stays with its person", async () => {
    const early = await join("Early", true);
    await join("Sam", true);
    await page.focus(buttonOf("Sam", "Kick"));
    await page.keyboard.press("Enter");
    await host.sees("dialog h2", "Sam");
    await page.keyboard.press("Escape");
    await join("Bob");
    await join("Cy");
    early.leave();
    await host.sees(rowOf("Cy"));
    await page.locator(rowOf("Early")).waitFor({ state: "detached" });
    const names = await page.locator("#players td:first-child").allInnerTexts();
    assert.deepEqual(names, ["Ada", "Bob", "Cy", "Sam"]);
    await page.keyboard.press("Enter");
    await host.sees("dialog h2", "Sam");
    await page.keyboard.press("Escape");
  });

  await t.test(
    "rows are held under the pointer, with a sign, until it leaves or clicks",
    async () => {
      await page.hover(buttonOf("Ada", "Kick"));
      assert.ok(await page.getByText("held still").isVisible());
      await join("Di");
      await host.sees("#status", "Players: 4");
      await host.sees("#matches td:nth-child(6)", "4");
      // The next round begins only when all the lists of this one have come.
      await page.waitForRequest("**/api/status");
      assert.equal(await page.locator(rowOf("Di")).count(), 0);
      await page.mouse.move(0, 0);
      await host.sees(rowOf("Di"));

      await host.press(buttonOf("Ada", "Kick"));
      await page.keyboard.press("Escape");
      await join("Flo");
      await host.sees(rowOf("Flo"));
      assert.equal(await page.getByText("held still").isVisible(), false);
    },
  );

  await t.test("a refused dialog stays open, with the reason and what was typed", async (t) => {
    t.after(() => page.keyboard.press("Escape"));
    const refuse = async (command: string, reason: RegExp) => {
      await Promise.all([page.waitForResponse(`**/api/${command}`), host.press(CONFIRM)]);
      assert.ok(await page.isVisible("dialog"), "the dialog closed");
      await host.sees("dialog .fault", reason);
      assert.equal(await page.innerText("#message"), "");
    };
    await host.press("#tools button:text-is('Ban')");
    await page.fill("dialog [name=reason]", "A long story");
    await page.fill("dialog [name=duration]", "3");
    await page.fill("dialog [name=network]", "192.0.2.0/4");
    await refuse("ban", /^Refused: network: the prefix/);
    await page.fill("dialog [name=network]", "");
    await page.fill("dialog [name=account]", "41");
    await refuse("ban", /^Refused: .*ticket/);
    await page.fill("dialog [name=account]", "");
    await host.type("dialog [name=network]", "192.0.2.0/24");
    await host.sees("#bans tr", /192\.0\.2\.0\/24.*A long story/);

    await host.press(buttonOf("Ada", "Undo builds"));
    await refuse("undo", /^Refused/);
  });

  await t.test("a hung or absent server is reported, and its return is noticed", async () => {
    const opacity = () => page.locator("#players").evaluate((it) => getComputedStyle(it).opacity);
    const outage = page.getByText("The server does not answer").first();
    void server.signal("SIGSTOP");
    await outage.waitFor();
    assert.match(await outage.innerText(), /stale, from .*\d:\d\d/);
    assert.notEqual(await opacity(), "1");
    await host.screenshot("administration-stale");
    void server.signal("SIGCONT");
    await outage.waitFor({ state: "hidden" });
    assert.equal(await opacity(), "1");

    await server.signal("SIGKILL");
    await host.press("#tools button:text-is('Announce')");
    await host.type("dialog [name=text]", "Back soon");
    await host.sees("dialog .fault", "does not answer");
    await host.sees("#outage");
    await server.start();
    await page.locator("#outage").waitFor({ state: "hidden" });
    await host.press(CONFIRM);
    await host.sees("#audit td", "Back soon");
  });
  assert.deepEqual(ownFaults(host), []);
});
