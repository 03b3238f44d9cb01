// Friends at one server, from the lobby to a rematch, with a mouse and with fingers.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { browserFor } from "./browser";
import { FREE_GROUND } from "./hosted";
import { DESKTOP, type Device, fewFrames, noPicture, PHONE, Player } from "./player";
import { serverFor } from "./server";

const MARKUP = "<img src=x onerror=alert(1)>";
const SCRIPTS = "Ольга 龍 نور 🐉";
const BALLOT_MS = 20_000;

async function setUp(t: TestContext, device: Device) {
  const server = await serverFor(t, "yard", "drill");
  const browser = await browserFor(t);
  return (url = server.url) => Player.open(browser, url, [fewFrames, noPicture], device);
}

/** Has a motion moved and seconded. If a loaded machine lets the ballot lapse, it is moved again. */
async function carry(move: () => Promise<void>, question: RegExp, { page }: Player): Promise<void> {
  // The host's yes to a kick carries it out at once, and the chat says so instead.
  const verdicts = page.locator("#chat .news", { hasText: /The vote| kicked / });
  const yes = page.locator("#ballot", { hasText: question }).locator("#yes");
  for (let tries = 0; tries < 3; tries++) {
    const verdict = verdicts.nth(await verdicts.count());
    await move();
    await Promise.allSettled([yes.click({ timeout: BALLOT_MS })]);
    if (/passed| kicked /.test((await verdict.textContent()) ?? "")) return;
  }
  assert.fail(`No vote on ${question.source} passed.`);
}

async function meet(
  host: Player,
  guest: Player,
  spectator: Player,
  picture: string,
): Promise<void> {
  await host.type("#identity input", MARKUP);
  await host.press("#identity [aria-label=Pink]");
  await host.press("#choose-difficulty .option:has-text('Easy')");
  await host.page.waitForFunction(() =>
    Array.from(document.images).some(
      (image) => image.src.includes("yard.png") && image.naturalWidth > 0,
    ),
  );
  await host.screenshot(picture);
  await host.press("#create");
  await host.sees("#readiness", "0 of 1");

  await guest.sees("#matches li", /Yard · Drill · Easy.*1\/8/s);
  await guest.press("#matches .join");
  await guest.page
    .locator("#ready-panel [aria-label=Pink]:disabled")
    .waitFor({ state: "attached" });
  await guest.type("#ready-panel input", SCRIPTS);
  await spectator.press("#matches .watch");
  await spectator.sees("#watching");
}

for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`two players and a spectator go from the lobby to a rematch, at ${size} size`, async (t) => {
    const open = await setUp(t, device);
    const everyone = [await open(), await open(), await open()];
    const [host, guest, spectator] = everyone;
    await meet(host, guest, spectator, `${size}-lobby`);
    const firstMatch = host.page.url();

    await host.sees("#hint", "Pick a tower");
    await host.press(".kind");
    await host.sees("#detail", "Reaches the whole yard.");
    await host.point(FREE_GROUND);
    await host.sees("#price-tag", "100");
    await host.screenshot(`${size}-building`);
    await host.touch(FREE_GROUND);
    await host.sees("#credits", /^200$/);
    await host.press(".kind");

    await host.press("#ready");
    await guest.sees("#readiness", "1 of 2");
    await guest.press("#ready");
    await host.press("#call");
    await spectator.sees("#boss");

    for (const [speaker, line] of [
      [guest, MARKUP],
      [spectator, SCRIPTS],
    ] as const) {
      await speaker.press("#talk");
      await speaker.type("#chat input", line);
      for (const listener of everyone) await listener.sees("#chat .text", line);
    }

    await host.touch(FREE_GROUND);
    await host.press("#priority");
    await host.sees("#priority", "First");
    await host.screenshot(`${size}-selected`);
    await host.press("#upgrade");
    for (const player of everyone) {
      await player.sees("#outcome", "Victory");
      assert.deepEqual(await player.page.locator("#result .name").allTextContents(), [
        MARKUP,
        SCRIPTS,
      ]);
    }
    assert.equal(
      await guest.page.locator("#result td[data-column=Spent]").first().textContent(),
      "250",
    );
    await host.screenshot(`${size}-result`);

    for (const player of everyone) {
      await player.press("#rematch");
      await player.sees("#ready-panel");
    }
    await spectator.sees("#readiness", "0 of 2");
    assert.notEqual(host.page.url(), firstMatch);
    assert.deepEqual(
      [guest.page.url(), spectator.page.url()],
      [host.page.url(), `${host.page.url()}&spectate=1`],
    );
    assert.deepEqual(
      everyone.flatMap(({ faults }) => faults),
      [],
    );
  });
}

test("friends join a private match late, give, ping, pause, and vote one of them out", async (t) => {
  const open = await setUp(t, DESKTOP);
  const host = await open();
  await host.press("#private");
  await host.press("#create");
  await host.press("#ready");
  await host.sees("#call");

  const stranger = await open();
  await stranger.sees("#no-matches");
  await stranger.type("#identity input", MARKUP);
  await stranger.page.goto(host.page.url());
  const guest = await open(host.page.url());
  await guest.sees("#credits", /^300$/);

  const chooseStranger = () => guest.press(".standing:has-text('onerror')");
  await host.press("#call");
  await chooseStranger();
  await guest.sees("#player-actions", /You can give [5-9]\d\./);
  assert.ok(await guest.page.isDisabled("[data-gift='200']"));
  await guest.press("[data-gift='50']");
  await stranger.sees("#credits", /^4\d\d$/);
  await chooseStranger();
  await guest.point(FREE_GROUND);
  await guest.page.keyboard.press("g");
  await host.sees("#chat .news", "marked a place");

  await carry(() => guest.page.keyboard.press("p"), /Pause.*1 of 2/s, host);
  await stranger.sees("#paused");

  const kick = () => chooseStranger().then(() => guest.press("#kick"));
  await carry(kick, /Kick <img src=x onerror=alert\(1\)>\?/, host);
  await stranger.sees("#notice h1", "kicked");

  await guest.sees("#chat .news", `kicked ${MARKUP}`);
  await carry(() => host.press("#pause"), /Resume/, guest);
  await host.page.locator("#paused").waitFor({ state: "hidden" });
  await host.page.keyboard.press("i");
  await host.sees("#diagnostics .trip", /\d ms/);
  await host.sees("#diagnostics li", "physics");
  assert.deepEqual([...host.faults, ...guest.faults, ...stranger.faults], []);
});
