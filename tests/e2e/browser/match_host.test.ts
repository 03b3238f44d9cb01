// The host of a match starts it, locks it and kicks from it, on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildGun, FREE_GROUND, host, ownFaults } from "./hosted";
import { misplaced, tooSmall } from "./layout";
import { PHONE } from "./player";
import { startRelay } from "./relay";
import { goAs, gone, rowOf } from "./steps";

test("a match has a host", async (t) => {
  const hosted = await host(t, "drill");
  const { url, open } = hosted;
  const relay = await startRelay(url);
  t.after(() => {
    relay.stop();
  });
  const offline = (during: () => Promise<void>) =>
    relay.stall(() => {
      relay.cut();
      return during();
    });
  const [ada, bob, cy] = [await open(url, PHONE), await open(relay.url), await open(url)];

  // The opener's page is held back, so that a guest is the first to join.
  await ada.type("#identity input", "Ada");
  await ada.page.route(/\?match=/, (route) => route.fulfill({ status: 204 }), { times: 1 });
  const opening = ada.page.waitForRequest(/\?match=/);
  await ada.press("#create");
  const link = (await opening).url();
  await goAs(bob, "Bob", link.replace(url, relay.url));
  await bob.sees("#readiness", "0 of 1");
  await ada.page.goto(link);
  await ada.press("#show-players");

  await t.test("the opener is the host, whom a guest cannot kick", async () => {
    await bob.press(rowOf("Ada"));
    await bob.sees("#player-actions");
    await gone(bob, "#kick");
    await bob.sees(`${rowOf("Ada")} [aria-label=Host]`);
    assert.equal(await bob.page.locator(":is(#start, #lock, .crown):visible").count(), 1);
  });
  await t.test("a locked match is marked in the lobby, and turns a newcomer away", async () => {
    await ada.press(rowOf("Bob"));
    await ada.press("#lock");
    await bob.sees("#players", "Locked");
    for (const button of ["#start", "#kick"]) await ada.sees(button);
    assert.deepEqual(
      [await ada.page.evaluate(tooSmall), await ada.page.evaluate(misplaced)],
      [[], []],
    );
    await ada.screenshot("phone-host");
    await cy.sees("#matches li", "Locked");
    assert.equal(await cy.page.isVisible("#matches .join"), false);
    await goAs(cy, "Cy", link);
    await cy.sees("#notice h1", "locked");
    await ada.press("#lock");
    await gone(bob, "#admission");
  });
  await t.test("the host starts without a guest, who returns to another seat", async () => {
    await offline(async () => {
      await ada.sees(rowOf("Bob"), "away");
      await ada.press("#start");
      await gone(ada, rowOf("Bob"));
      await goAs(cy, "Cy", link);
      await ada.sees(rowOf("Cy"));
    });
    await bob.sees("#toast", "You have a new one");
    await bob.sees(`${rowOf("Bob")}.you`);
    await buildGun(bob);
    await bob.sees("#credits", /^20\d$/);
    await bob.touch(FREE_GROUND);
    await bob.sees("#detail", /Gun.*Yours/s);
  });
  await t.test("the host kicks at once", async () => {
    await ada.press(rowOf("Cy"));
    await ada.press("#kick");
    await cy.sees("#notice h1", "kicked");
  });
  await t.test("someone kicked while offline is told why, also after a reload", async () => {
    await offline(async () => {
      await ada.sees(`${rowOf("Bob")}.away`);
      await hosted.kick("Bob", "<b>walls</b>");
    });
    await bob.sees("#notice", /kicked.*<b>walls<\/b>/s);
    await bob.page.reload();
    await bob.sees("#notice", /kicked.*<b>walls<\/b>/s);
  });
  assert.deepEqual([ada, bob, cy].flatMap(ownFaults), []);
});
