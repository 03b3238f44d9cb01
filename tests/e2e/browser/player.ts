// One person at one page, with a record of everything that went wrong there.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { PNG } from "pngjs";

/** Small, because it is drawn in software. */
export const SCREEN = { width: 640, height: 400 };
const PATIENCE_MS = 90_000;
const SCREENSHOTS = process.env.REDOUBT_SCREENSHOTS ?? "build/screenshots";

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
  ) {
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => {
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
  static async open(browser: Browser, url: string, prepare?: () => void): Promise<Player> {
    const player = new Player(await browser.newPage({ viewport: SCREEN }), new URL(url).host);
    if (prepare) await player.page.addInitScript(prepare);
    await player.page.goto(url);
    return player;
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
    }
  }

  /** Keeps an element out of the picture during a look. */
  async without(selector: string, look: () => Promise<void>): Promise<void> {
    const element = this.page.locator(selector);
    await element.evaluate(({ style }) => (style.opacity = "0"));
    await look();
    await element.evaluate(({ style }) => style.removeProperty("opacity"));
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

  private readonly checkHost = (request: { url(): string }): void => {
    if (new URL(request.url()).host !== this.host) this.faults.push(`Asked for ${request.url()}`);
  };
}
