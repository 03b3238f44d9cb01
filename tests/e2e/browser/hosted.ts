// A server with a data folder, and a browser, for as long as one test lasts.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Person } from "../../../client/web/admin/api";
import { browserFor } from "./browser";
import { DESKTOP, type Device, fewFrames, noPicture, Player, type Preparation } from "./player";
import { ANY_PORT, startServer } from "./server";

/** Shares of the screen's sides, on the opening view of fixtures/yard.toml. */
export const FREE_GROUND = { x: 0.68, y: 0.485 };

export type Hosted = Awaited<ReturnType<typeof host>>;

export async function host(t: TestContext, rules: string, ...flags: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "redoubt-data-"));
  const launch = (listen: string, opsListen: string) =>
    startServer(
      "yard",
      rules,
      [`--data-dir=${folder}`, `--ops-listen=${opsListen}`, ...flags],
      listen,
    );
  let server = await launch(ANY_PORT, ANY_PORT);
  t.after(async () => {
    await server.stop("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  const browser = await browserFor(t);
  const { url, opsUrl } = server;
  const token = readFileSync(join(folder, "admin.token"), "utf8").trim();

  /** Gives a command of the admin API. With no `body`, it is one that only reads. */
  async function admin<Reply>(command: string, body?: object): Promise<Reply> {
    const reply = await fetch(`${server.opsUrl}admin/api/${command}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`The server refused ${command}: ${await reply.text()}`);
    return (await reply.json()) as Reply;
  }

  async function participant(name: string): Promise<Person> {
    const { players } = await admin<{ players: Person[] }>("players");
    return players.find((one) => one.name === name) ?? assert.fail(`${name} is not listed.`);
  }

  /** Starts the server again, at its old address unless given another. */
  async function start(listen = new URL(url).host): Promise<void> {
    server = await launch(listen, new URL(opsUrl).host);
  }

  return {
    url,
    opsUrl,
    folder,
    token,
    browser,
    admin,
    participant,
    start,
    open: (link: string, device: Device = DESKTOP, prepare: Preparation = fewFrames) =>
      Player.open(browser, link, [noPicture, prepare].flat(), device),
    kick: async (name: string, reason?: string) => {
      const { match, player } = await participant(name);
      await admin("kick", { match, player, reason });
    },
    /** Resolves when the server has exited. */
    signal: (signal: NodeJS.Signals) => server.stop(signal),
    /** Ends the server, and starts it again once `during` has ended. */
    restart: async (signal: NodeJS.Signals, during: () => Promise<void>) => {
      await server.stop(signal);
      await during();
      await start();
    },
  };
}

/** Orders the first structure of the bar on FREE_GROUND, and puts it back. */
export async function buildGun(player: Player): Promise<void> {
  await player.press(".kind");
  await player.point(FREE_GROUND);
  await player.touch(FREE_GROUND);
  await player.press(".kind");
}

/** Leaves out what Chromium itself logs of each request and socket that fails. */
export function ownFaults({ faults }: Player): string[] {
  return faults.filter((fault) => !/^(Failed to load resource|WebSocket connection)/.test(fault));
}
