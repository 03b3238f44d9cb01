// What the match needs of a browser, whichever library drives it.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const WINDOW = { width: 1100, height: 700 };

export interface Pixel {
  readonly x: number;
  readonly y: number;
}

export interface Driver {
  readonly version: string;
  goto(url: string): Promise<unknown>;
  /** Runs in the page, so it can use nothing from round it. */
  evaluate<Result>(script: (text: string) => Result, text?: string): Promise<Result>;
  /** Presses the left button at the first pixel, and lets it go at the last. */
  drag(...path: readonly Pixel[]): Promise<void>;
  pressKey(key: string): Promise<void>;
  screenshot(): Promise<Buffer>;
  close(): Promise<void>;
}

export interface Launch {
  /** A loopback port. Every request for another host is to go there. */
  readonly proxyPort: number;
  /** With a home folder that is thrown away afterwards. */
  readonly env: Record<string, string>;
}

export function findProgram(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((file) => existsSync(file));
  if (path === undefined) throw new Error(`There is no ${names.join(" or ")} on PATH.`);
  return path;
}
