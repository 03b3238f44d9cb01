// One person at one page, with a record of everything that went wrong there.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { PNG } from "pngjs";

/** Small, because it is drawn in software. */
export const SCREEN = { width: 640, height: 400 };
const TIMEOUT_MS = 90_000;
const LEAST_PICTURES = 10;
export const SCREENSHOTS = process.env.REDOUBT_SCREENSHOTS ?? "build/screenshots";

export interface Device {
  readonly viewport: { readonly width: number; readonly height: number };
  readonly deviceScaleFactor?: number;
  readonly hasTouch?: boolean;
  readonly isMobile?: boolean;
  readonly ignoreHTTPSErrors?: boolean;
}

/** About the smallest that gets the wide layout, and drawn coarsely. */
export const DESKTOP: Device = { viewport: { width: 920, height: 520 }, deviceScaleFactor: 0.5 };
export const PHONE: Device = {
  viewport: { width: 360, height: 640 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 0.5,
};

/** Runs in a page, and leaves the processor to the others between frames. */
export function fewFrames(): void {
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) => window.setTimeout(() => request(draw), 200);
}

declare global {
  interface Window {
    drawEnabled?: boolean;
  }
}

/** Runs in a page. Its frames run, but reach the canvas only for Player.screenshot. */
export function noPicture(): void {
  const gl = WebGL2RenderingContext.prototype;
  const shapes = ["Arrays", "Elements", "ArraysInstanced", "ElementsInstanced"];
  for (const name of ["clear", ...shapes.map((shape) => `draw${shape}`)]) {
    const paint = Reflect.get(gl, name) as (...args: unknown[]) => void;
    Reflect.set(gl, name, function (this: WebGL2RenderingContext, ...args: unknown[]) {
      if (window.drawEnabled) paint.apply(this, args);
    });
  }
}

/** What to run in each new document, before its own script. */
export type Preparation = (() => void) | readonly (() => void)[];

/** A place on the screen, as shares of its width and height. */
export interface Spot {
  readonly x: number;
  readonly y: number;
}

export type Hue = (red: number, green: number, blue: number) => boolean;

export const grass: Hue = (red, green, blue) => green > red && green > blue + 20;

export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export function countIn({ data, width }: PNG, hue: Hue, area: Area): number {
  let count = 0;
  for (let y = area.y; y < area.y + area.height; y++) {
    for (let x = area.x; x < area.x + area.width; x++) {
      const at = (y * width + x) * 4;
      if (hue(data[at], data[at + 1], data[at + 2])) count++;
    }
  }
  return count;
}

export class Player {
  /** Console errors, uncaught exceptions, dialogs, and requests to other hosts. */
  readonly faults: string[] = [];

  private constructor(
    readonly page: Page,
    private readonly host: string,
    private readonly device: Device,
  ) {
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("console", (message) => {
      // The page learns from a 404 that there is no replay, and Chromium logs each of those.
      if (message.location().url.includes("/api/replays")) return;
      if (message.type() === "error") this.faults.push(message.text());
    });
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("dialog", (dialog) => {
      this.faults.push(`A dialog said ${dialog.message()}`);
      void dialog.dismiss();
    });
    page.on("request", this.checkHost);
    page.on("websocket", this.checkHost);
  }

  /** Opens the link in a profile of its own, after running `prepare` in each new document. */
  static async open(
    browser: Browser,
    url: string,
    prepare: Preparation = [],
    device: Device = { viewport: SCREEN },
  ): Promise<Player> {
    const player = new Player(await browser.newPage(device), new URL(url).host, device);
    for (const script of [prepare].flat()) await player.page.addInitScript(script);
    await player.page.goto(url);
    return player;
  }

  press(selector: string): Promise<void> {
    return this.device.hasTouch ? this.page.tap(selector) : this.page.click(selector);
  }

  /** Replaces a field's text, and presses Enter. */
  async type(selector: string, text: string): Promise<void> {
    await this.page.fill(selector, text);
    await this.page.keyboard.press("Enter");
  }

  /** Moves the mouse there. A finger can only tap. */
  point(spot: Spot): Promise<void> {
    return this.device.hasTouch ? this.touch(spot) : this.page.mouse.move(...this.pixelOf(spot));
  }

  touch(spot: Spot): Promise<void> {
    const { touchscreen, mouse } = this.page;
    const [x, y] = this.pixelOf(spot);
    return this.device.hasTouch ? touchscreen.tap(x, y) : mouse.click(x, y);
  }

  /** Waits until an element that holds the text is visible. */
  async sees(selector: string, text: string | RegExp = ""): Promise<void> {
    await this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  /** Waits until that many pixels of each area have the hue, and saves the picture. */
  async seesPixels(picture: string, count: number, hue: Hue, ...areas: Area[]): Promise<void> {
    const deadline = Date.now() + TIMEOUT_MS;
    // On a loaded machine, a few pictures may take all of the time.
    for (let taken = 1; (await this.countPixels(picture, hue, ...areas)) < count; taken++) {
      if (taken >= LEAST_PICTURES && Date.now() > deadline) {
        throw new Error(`${picture}.png has too few ${hue.name} pixels.`);
      }
    }
  }

  /** Keeps the panels out of pictures from now on. They still work. */
  async hidePanels(): Promise<void> {
    await this.page.locator("#hud").evaluate(({ style }) => (style.opacity = "0"));
  }

  /** Of several areas, the one with the fewest counts. */
  async countPixels(picture: string, hue: Hue, ...areas: Area[]): Promise<number> {
    const png = PNG.sync.read(await this.screenshot(picture));
    return Math.min(...areas.map((area) => countIn(png, hue, area)));
  }

  /** Shows a frame that began after the call. */
  async screenshot(picture: string): Promise<Buffer> {
    await this.page.evaluate(async () => {
      window.drawEnabled = true;
      await new Promise((drawn) => requestAnimationFrame(drawn));
      window.drawEnabled = false;
    });
    const png = await this.page.screenshot();
    mkdirSync(SCREENSHOTS, { recursive: true });
    writeFileSync(join(SCREENSHOTS, `${picture}.png`), png);
    return png;
  }

  private pixelOf({ x, y }: Spot): [number, number] {
    return [x * this.device.viewport.width, y * this.device.viewport.height];
  }

  private readonly checkHost = (request: { url(): string }): void => {
    if (new URL(request.url()).host !== this.host) this.faults.push(`Asked for ${request.url()}`);
  };
}
