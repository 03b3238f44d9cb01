// People come and go, and their figures, names and bars stay with them and not with their seats.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildGun, FREE_GROUND, host, ownFaults } from "./hosted";
import type { Player } from "./player";
import { become, buildWinningGun, goAs, gone, rowOf } from "./steps";

/** Each row of the result as it reads, with single spaces. */
async function resultRows({ page }: Player): Promise<string[]> {
  const rows = await page.locator("#result tbody tr").allInnerTexts();
  return rows.map((row) => row.replace(/\s+/g, " ").trim());
}

test("a kicked player, the seat's next holder, and those who came too early or too late", async (t) => {
  const hosted = await host(t, "drill");
  const { url, open } = hosted;
  const [ada, bob, other] = [await open(url), await open(url), await open(url)];
  await goAs(ada, "Ada", `${url}?match=`);
  await ada.sees("#readiness", "0 of 1");
  const link = ada.page.url();
  await goAs(bob, "Bob", link);
  await bob.sees("#credits", "300");
  await goAs(other, "Early", link);
  await other.sees("#readiness", "0 of 3");
  await become(other, "new browser");

  await buildGun(bob);
  await bob.press("#ready");
  await ada.press("#ready");
  await ada.sees(`${rowOf("Bob")} .score`, /^3$/);
  await ada.press(rowOf("Bob"));
  await ada.sees("#player-actions");
  await hosted.kick("Bob", "walls");
  await bob.sees("#notice h1", "kicked");
  await goAs(other, "Cy", link);
  await ada.sees(rowOf("Cy"));

  await t.test("the next holder has a purse and kills of their own", async () => {
    await other.sees("#credits", /^300$/);
    await other.sees(`${rowOf("Cy")} .score`, /^0$/);
  });
  await t.test("the choice of a row does not pass to them", async () => {
    assert.equal(await ada.page.isVisible("#player-actions"), false);
  });
  await t.test("they cannot give away their starting credits, and are told so", async () => {
    await other.press(rowOf("Ada"));
    await other.sees("#player-actions");
    assert.equal(await other.page.locator("[data-gift]:enabled").count(), 0);
    await other.sees("#player-actions", "starting credits cannot be given");
    await other.screenshot("no-gifts");
  });
  await t.test("the kicked browser stays out under a new name, in a new tab", async () => {
    await become(bob, "new tab");
    // Its token alone would give it away.
    await bob.page.evaluate(() => {
      for (const key of Object.keys(localStorage)) {
        if (key.startsWith("redoubt.seat.")) localStorage.removeItem(key);
      }
    });
    await goAs(bob, "Robert", link);
    await bob.sees("#notice h1", "kicked");
  });
  await bob.page.goto(url);

  await buildWinningGun(ada);
  await ada.press("#call");
  await ada.sees("#outcome", "Victory");
  await t.test("the result keeps the kicked player, with their figures and honours", async () => {
    await ada.sees("#result tbody tr", "Bob");
    assert.match((await resultRows(ada))[0], /^Left ?Bob SLAYER 3 1 3 100 0$/);
    await ada.sees("#result tr.you", "Ada");
    await ada.screenshot("result-with-leaver");
  });
  await t.test("someone who left before the start is not in it", async () => {
    assert.doesNotMatch((await resultRows(ada)).join(), /Early/);
  });

  const result = await resultRows(ada);
  await other.press("#rematch");
  await other.sees("#ready-panel");
  await t.test("the kicked browser stays out of the rematch", async () => {
    await bob.page.goto(other.page.url());
    await bob.sees("#notice h1", "kicked");
  });
  await t.test("someone who comes after the end changes no result, and may play next", async () => {
    await become(bob, "new browser");
    await goAs(bob, "Late", link);
    await bob.sees("#outcome", "Victory");
    assert.deepEqual([await resultRows(ada), await resultRows(bob)], [result, result]);
    await bob.sees("#rematch", "Join the rematch");
  });
  assert.deepEqual([ada, bob, other].flatMap(ownFaults), []);
});

test("a player's own seat, name, choices and words", async (t) => {
  const { url, open } = await host(t, "drill");
  const [ada, other] = [await open(url), await open(url)];
  const savedName = async ({ page }: Player) => {
    await page.goto(url);
    return page.inputValue("#identity input");
  };
  await ada.press("#private");
  await goAs(ada, "Ada", `${url}?match=`);
  await ada.sees("#credits", "300");
  const link = ada.page.url();
  await goAs(other, "Bob", link);
  await buildGun(ada);
  await ada.sees("#credits", /^200$/);

  await t.test("a name that differs invisibly is refused, and stays to be edited", async () => {
    await other.type("#ready-panel input", "A\u200bda");
    await other.sees("#ready-panel .fault", /taken.*still .Bob/);
    assert.equal(await other.page.inputValue("#ready-panel input"), "A\u200bda");
    await other.screenshot("refused-name");
  });
  await t.test("a refused name is not saved, and an accepted one is", async () => {
    await other.type("#ready-panel input", "Bea");
    await other.sees(rowOf("Bea"));
    await other.type("#ready-panel input", "Ada");
    await other.sees(":is(#ready-panel .fault, #toast)", "taken");
    assert.equal(await savedName(other), "Bea");
  });
  await t.test("a joiner's taken name gets a number, for that match only", async () => {
    await become(other, "new browser");
    await goAs(other, "Ada", link);
    await ada.sees(rowOf("Ada 2"));
    await other.sees(`${rowOf("Ada 2")}.you`);
    assert.equal(await savedName(other), "Ada");
  });
  await t.test("a spectator's line is labelled, and a player's is not", async () => {
    await other.page.goto(`${link}&spectate=1`);
    for (const [speaker, line] of [
      [other, "sell it all"],
      [ada, "not me"],
    ] as const) {
      await speaker.press("#talk");
      await speaker.type("#chat input", line);
      await ada.sees("#chat-log .line", line);
    }
    const lines = ada.page.locator("#chat-log .line");
    assert.match(await lines.first().innerText(), /^Spectator ?Ada/);
    assert.equal(await lines.last().innerText(), "Ada not me");
    assert.deepEqual(await lines.locator(".badge:visible").allInnerTexts(), ["Spectator"]);
  });
  await t.test("fast chat arrives whole and in order", async () => {
    const lines = Array.from("1234567", (digit) => `line ${digit}`);
    // From the page's own script, so that they come at once however slow the machine is.
    await ada.page.locator("#chat input").evaluate((field: HTMLInputElement, typed) => {
      for (const line of typed) {
        field.value = line;
        field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
      }
    }, lines);
    await ada.screenshot("chat");
    await other.sees("#chat-log .text", "line 7");
    const heard = other.page.locator("#chat-log .text", { hasText: /^line/ });
    assert.deepEqual(await heard.allTextContents(), lines);
  });

  await ada.press("#show-menu");
  await ada.press("#menu a:text('Leave')");
  await ada.sees("#create:enabled");
  await t.test("Private is remembered", async () => {
    assert.ok(await ada.page.isChecked("#private"));
  });
  await t.test("Leave and Quick play lead back to the same seat and towers", async () => {
    await ada.press("#quick-play");
    await ada.sees("#credits", /^200$/);
    assert.equal(await ada.page.locator(rowOf("Ada")).count(), 1);
    await ada.touch(FREE_GROUND);
    await ada.sees("#detail", /Gun.*Yours/s);
  });
  await t.test("someone who joins in a pause sees their credits", async () => {
    await ada.press("#ready");
    await ada.press("#pause");
    await ada.sees("#paused");
    await become(other, "new browser");
    await other.page.goto(link);
    await other.sees("#paused");
    await other.sees("#credits", /^300$/);
    await gone(other, "#notice");
  });
  assert.deepEqual([ada, other].flatMap(ownFaults), []);
});
