// Starts the Chromium that the system has. $REDOUBT_CHROMIUM names another.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  // Otherwise the panels too would go through the emulated GPU, at each change.
  "--disable-gpu-compositing",
  // It would take one slow frame on a loaded machine for a hang, and end every page's WebGL.
  "--disable-gpu-watchdog",
  "--disable-quic",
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
