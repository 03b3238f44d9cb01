// Starts the Chromium that the system has. $REDOUBT_CHROMIUM names another.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";
import { type Browser, chromium } from "playwright-core";

const DISABLED_FEATURES = [
  // Even headless, each window would load two pages for its address bar, at 0.7 s of CPU.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // Playwright's own list, which this one replaces.
  "AutoDeElevate",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "BoundaryEventDispatchTracksNodeRemoval",
  "DestroyProfileOnBrowserClose",
  "DialMediaRouteProvider",
  "GlobalMediaControls",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "OptimizationHints",
  "PaintHolding",
  "RenderDocument",
  "ThirdPartyStoragePartitioning",
  "Translate",
];
const FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  // Otherwise the panels too would go through the emulated GPU, at each change.
  "--disable-gpu-compositing",
  // It would take one slow frame on a loaded machine for a hang, and end every page's WebGL.
  "--disable-gpu-watchdog",
  "--disable-quic",
  `--disable-features=${DISABLED_FEATURES.join()}`,
];
const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env.REDOUBT_CHROMIUM ?? candidates.find((file) => existsSync(file));
  if (path === undefined) {
    throw new Error("There is no chromium on PATH. Install it, or set REDOUBT_CHROMIUM.");
  }
  return path;
}

/** Draws in software, so that it gives the same pictures with or without a GPU. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: FLAGS });
}

/** A browser that is closed after the test. */
export async function browserFor(t: TestContext): Promise<Browser> {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  return browser;
}
