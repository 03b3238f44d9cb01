// One person at one page, with a record of everything that went wrong there.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { PNG } from "pngjs";

/** Small, because it is drawn in software. */
export const SCREEN = { width: 640, height: 400 };
const PATIENCE_MS = 90_000;
const SCREENSHOTS = process.env.REDOUBT_SCREENSHOTS ?? "build/screenshots";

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
  window.requestAnimationFrame = (draw) => window.setTimeout(() => request(draw), 700);
}

/** Runs in a page whose panels alone are tested. Its frames run, but put nothing on the canvas. */
export function noPicture(): void {
  for (const shape of ["Arrays", "Elements", "ArraysInstanced", "ElementsInstanced"]) {
    Reflect.set(WebGL2RenderingContext.prototype, `draw${shape}`, () => undefined);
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

export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export class Player {
  /** Console errors, uncaught exceptions, dialogs, and requests to other hosts. */
  readonly faults: string[] = [];

  private constructor(
    readonly page: Page,
    private readonly host: string,
    private readonly device: Device,
  ) {
    page.setDefaultTimeout(PATIENCE_MS);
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

  /** Waits until that many pixels of the area have the hue, and saves the picture. */
  async seesPixels(picture: string, count: number, hue: Hue, area: Area): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    while ((await this.countPixels(picture, hue, area)) < count) {
      if (Date.now() > deadline) throw new Error(`${picture}.png has too few ${hue.name} pixels.`);
      await this.nextFrame();
    }
  }

  /** Waits until the page has drawn all that was done so far. */
  async nextFrame(): Promise<void> {
    await this.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(drawn)));
  }

  /** Keeps the panels out of pictures from now on. They still work. */
  async hidePanels(): Promise<void> {
    await this.page.locator("#hud").evaluate(({ style }) => (style.opacity = "0"));
  }

  async countPixels(picture: string, hue: Hue, area: Area): Promise<number> {
    const { data, width } = PNG.sync.read(await this.photograph(picture));
    let count = 0;
    for (let y = area.y; y < area.y + area.height; y++) {
      for (let x = area.x; x < area.x + area.width; x++) {
        const at = (y * width + x) * 4;
        if (hue(data[at], data[at + 1], data[at + 2])) count++;
      }
    }
    return count;
  }

  async photograph(picture: string): Promise<Buffer> {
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
