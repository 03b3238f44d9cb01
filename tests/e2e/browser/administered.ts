// A server, its administration page, and players at addresses of a test's choosing.
import type { TestContext } from "node:test";
import { Bot, type Identity } from "./bot";
import { host } from "./hosted";
import { Player } from "./player";
import { openMatch } from "./server";

export const CONFIRM = "dialog button[value=yes]";

/** Runs in a page, whose timers then fire four times as soon. Its requests keep their timeouts. */
function fastPolling(): void {
  const later = window.setTimeout.bind(window);
  Reflect.set(window, "setTimeout", (act: () => void, delayMs = 0) => later(act, delayMs / 4));
}

export async function administer(t: TestContext, ...flags: string[]) {
  const server = await host(t, "drill", "--trusted-proxies=127.0.0.1", ...flags);
  return {
    ...server,
    /** Returns its id. */
    openMatch: async (ticket?: string) =>
      new URL(await openMatch(server.url, {}, ticket)).searchParams.get("match") ?? "",
    join: async (match: string, identity: Identity) => {
      const bot = await Bot.join(server.url, match, identity);
      t.after(() => {
        bot.leave();
      });
      return bot;
    },
    signIn: async () => {
      const viewport = { width: 1200, height: 900 };
      const page = await Player.open(server.browser, `${server.opsUrl}admin`, fastPolling, {
        viewport,
      });
      await page.type("#token", server.token);
      await page.sees("#status", "Matches");
      return page;
    },
  };
}

/** The selector of a player's row. */
export function rowOf(name: string): string {
  return `#players tr:has(td:first-child:text-is("${name}"))`;
}

export function buttonOf(name: string, label: string): string {
  return `${rowOf(name)} button:text-is("${label}")`;
}
