// A server, its administration page, and players at addresses of a test's choosing.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Person } from "../../../client/web/admin/api";
import { Bot, type Identity } from "../../../client/web/test/bot";
import { launchBrowser } from "./browser";
import { Player } from "./player";
import { startServer } from "./server";

export const CONFIRM = "dialog button[value=yes]";

export async function administer(t: TestContext, ...flags: string[]) {
  const data = mkdtempSync(join(tmpdir(), "redoubt-"));
  const start = (...more: string[]) =>
    startServer("yard", "drill", [
      `--data-dir=${data}`,
      "--trusted-proxies=127.0.0.1",
      ...flags,
      ...more,
    ]);
  let server = await start();
  t.after(async () => {
    await server.stop("SIGKILL");
    rmSync(data, { recursive: true });
  });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const { opsUrl } = server;
  const token = readFileSync(join(data, "admin.token"), "utf8").trim();

  /** Sends a command as another host would, without the page. */
  async function send<Answer>(command: string, given?: object): Promise<Answer> {
    const response = await fetch(`${opsUrl}admin/api/${command}`, {
      method: given ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}` },
      body: given && JSON.stringify(given),
    });
    const answer = await response.text();
    assert.ok(response.ok, answer);
    return JSON.parse(answer) as Answer;
  }

  async function person(name: string): Promise<Person> {
    const { players } = await send<{ players: Person[] }>("players");
    return players.find((one) => one.name === name) ?? assert.fail(`${name} is not listed`);
  }

  return {
    browser,
    send,
    person,
    url: () => server.url,
    signal: (signal: NodeJS.Signals) => server.stop(signal),
    /** Starts a server again, with the same ops listener. */
    restart: async () => {
      server = await start(`--ops-listen=${new URL(opsUrl).host}`);
    },
    /** Returns its id. */
    openMatch: async (ticket?: string) => {
      const response = await fetch(`${server.url}api/matches`, {
        method: "POST",
        headers: {
          "Content-Type": "application/json",
          ...(ticket && { Authorization: `Bearer ${ticket}` }),
        },
        body: JSON.stringify({ seed: 1 }),
      });
      assert.ok(response.ok);
      return ((await response.json()) as { id: string }).id;
    },
    join: (match: string, identity: Identity) => Bot.join(server.url, match, identity),
    kick: async (name: string) => {
      const { match, player } = await person(name);
      await send("kick", { match, player });
    },
    signIn: async () => {
      const viewport = { width: 1200, height: 900 };
      const host = await Player.open(browser, `${opsUrl}admin`, [], { viewport });
      await host.type("#token", token);
      await host.sees("#status", "Matches");
      return host;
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
