// A page that cannot start says why, under the server's own Content-Security-Policy.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page, Route } from "playwright-core";
import { browserFor } from "./browser";
import { host } from "./hosted";
import { DESKTOP } from "./player";
import { serverFor } from "./server";

const script = (body: string) => (route: Route) =>
  route.fulfill({ contentType: "text/javascript", body });
const lost = (route: Route) => route.abort();

test("a page that cannot start says why", async (t) => {
  const server = await serverFor(t, "yard", "skirmish");
  const browser = await browserFor(t);
  const attempt = (name: string, act: (page: Page) => Promise<void>) =>
    t.test(name, async () => {
      const page = await browser.newPage();
      await act(page).finally(() => page.close());
    });
  /** Every script has run or failed by the page's load event. */
  const load = async (page: Page) => {
    await page.goto(server.url);
    return (await page.isVisible("#notice")) ? page.innerText("#notice") : "";
  };

  await attempt("a script that does not parse", async (page) => {
    await page.route("**/app.js", script("class Vector { static ?{} }"));
    assert.match(await load(page), /too old.*Firefox 121, Safari 16\.4.*app\.js/s);
  });

  await attempt("a browser without :has()", async (page) => {
    await page.addInitScript(() => {
      CSS.supports = (condition: string) => !condition.includes(":has");
    });
    assert.match(await load(page), /too old.*Chrome 111/s);
  });

  await attempt("a script that throws", async (page) => {
    await page.route("**/app.js", script("missing();"));
    assert.match(await load(page), /could not start.*missing is not defined/s);
  });

  for (const file of ["app.js", "style.css"]) {
    await attempt(`a lost ${file}, which arrives on the next try`, async (page) => {
      await page.route(`**/${file}`, lost);
      assert.match(await load(page), new RegExp(`did not load.*${file}`, "s"));
      await page.unrouteAll();
      await page.click("#retry");
      await page.locator("#quick-play").waitFor();
    });
  }

  await attempt("no script at all", async (page) => {
    await page.route("**/*.js", lost);
    await load(page);
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) animation.currentTime = 10_000;
    });
    assert.match(await page.innerText("#notice"), /has not started/);
  });

  await t.test("Safari is told not to select the panels' text", async () => {
    const sheet = await fetch(`${server.url}style.css`);
    assert.ok((await sheet.text()).includes("-webkit-user-select:none"));
  });
});

test("each way of not being in a match is explained, with a way on", async (t) => {
  const { url, open, signal } = await host(t, "skirmish");
  const player = await open(`${url}?match=gone`);
  await player.sees("#notice h1", "No such match");
  await player.screenshot("refused");
  await player.press("#notice a");
  await player.press("#quick-play");
  await player.sees("#ready");
  assert.deepEqual(player.faults, []);

  const blind = await open(`${url}?match=`, DESKTOP, () => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await blind.sees("#notice h1", "WebGL");

  await signal("SIGKILL");
  await player.sees("#reconnecting", "does not answer");
});
