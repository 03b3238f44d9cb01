// What the server's host has said, and a drain, as seen by those who were not there to hear it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { host, ownFaults } from "./hosted";
import { startRelay } from "./relay";
import { gone } from "./steps";

const NEWS = "Back at <b>six</b>";
const DRAIN = "#top > :has-text('The server stops')";

test("announcements and a drain reach whoever joins, reloads or reconnects", async (t) => {
  const { url, open, admin, restart } = await host(t, "drill", "--drain-seconds=600");
  const relay = await startRelay(url);
  t.after(() => {
    relay.stop();
  });
  const ada = await open(`${relay.url}?match=`);
  await ada.press("#ready");
  await ada.sees("#clock-label");
  await admin("announce", { text: NEWS });
  await ada.sees("#announcement", NEWS);
  const bob = await open(`${url}?match=`);

  /** A chat line comes after all that the server sends on a Welcome. */
  const catchUp = async (player: typeof ada, line: string) => {
    await player.press("#talk");
    await player.type("#chat input", line);
    await player.sees("#chat-log", line);
  };
  await t.test("a newcomer sees the announcement", async () => {
    await bob.sees("#announcement", NEWS);
  });
  await t.test("a return keeps it, with one line in the chat", async () => {
    await relay.stall(async () => {
      relay.cut();
      await ada.sees("#reconnecting");
    });
    await catchUp(ada, "returned");
    await ada.sees("#announcement", NEWS);
    assert.equal(await ada.page.locator("#chat .line", { hasText: NEWS }).count(), 1);
  });

  await admin("drain", {});
  await t.test("the drain counts down", async () => {
    const first = await ada.page.innerText(DRAIN);
    await ada.page.locator(DRAIN, { hasNotText: /within [\w:]+/.exec(first)?.[0] }).waitFor();
    await ada.screenshot("drain");
  });
  await t.test("a reload shows the drain, but not what was dismissed", async () => {
    await bob.press("#announcement button");
    await bob.page.reload();
    await bob.sees(DRAIN);
    await catchUp(bob, "reloaded");
    assert.equal(await bob.page.isVisible("#announcement"), false);
  });
  await t.test("Quick play says that the server is stopping", async () => {
    await bob.page.goto(`${url}?match=`);
    await bob.sees("#notice h1", "The server is shutting down");
    await bob.screenshot("no-quick-play");
  });

  await restart("SIGKILL", () => ada.sees("#reconnecting"));
  await t.test("after the restart the banners are gone, and Quick play goes on", async () => {
    await gone(ada, "#reconnecting");
    await catchUp(ada, "again");
    assert.equal(await ada.page.locator(`${DRAIN}:visible, #announcement:visible`).count(), 0);
    await gone(bob, "#notice");
  });
  assert.deepEqual([ada, bob].flatMap(ownFaults), []);
});
