// Prints what a frame costs the page's main thread with a horde in view. Run by `npm run bench`.
import { launchBrowser } from "./browser";
import { type Frame, framesShowing, watchHorde } from "./meter";
import { startServer } from "./server";

const WARM_UP_FRAMES = 240;
const FRAMES = 600;
/** Some are always out of the picture, or in the air. */
const SPARE = 1.02;

function summary(frames: readonly Frame[], measure: (frame: Frame) => number): string {
  const values = frames.map(measure).sort((a, b) => a - b);
  const mean = values.reduce((a, b) => a + b) / values.length;
  const at = (share: number) => values[Math.floor((values.length - 1) * share)];
  return [mean, at(0.5), at(0.95), at(1)].map((value) => value.toFixed(1).padStart(9)).join("");
}

const enemies = Number(process.argv.at(2) ?? 20_000);
if (!Number.isInteger(enemies) || enemies < 1 || enemies > 50_000) {
  console.error("ENEMIES must be a whole number from 1 to 50000.");
  process.exit(2);
}

const server = await startServer("plain", "crawl", ["--allow-load-test"]);
try {
  const browser = await launchBrowser();
  try {
    const player = await watchHorde(browser, server, Math.ceil(enemies * SPARE));
    await framesShowing(player, enemies, WARM_UP_FRAMES);
    // Unlike the times of single frames, this leaves out waiting for a core on a busy machine.
    const devtools = await player.page.context().newCDPSession(player.page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const frames = await framesShowing(player, enemies, FRAMES);
    const { metrics } = await devtools.send("Performance.getMetrics");
    const cpuMs = (metrics.find(({ name }) => name === "ScriptDuration")?.value ?? NaN) * 1000;
    console.log(`${`${frames.length} frames`.padEnd(16)}     mean      p50      p95      max`);
    console.log(`enemies in view ${summary(frames, (frame) => frame.enemies)}`);
    console.log(`draw calls      ${summary(frames, (frame) => frame.calls)}`);
    console.log(`decoding, ms    ${summary(frames, (frame) => frame.decodeMs)}`);
    console.log(`script, ms      ${summary(frames, (frame) => frame.scriptMs)}`);
    console.log(`both, ms        ${summary(frames, (frame) => frame.decodeMs + frame.scriptMs)}`);
    console.log(`both, CPU ms    ${(cpuMs / frames.length).toFixed(1).padStart(9)}`);
  } finally {
    await browser.close();
  }
} finally {
  await server.stop();
}
