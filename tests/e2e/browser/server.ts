// A real `redoubt serve` on a free loopback port. $REDOUBT_BINARY names the program.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";

export const REDOUBT = process.env.REDOUBT_BINARY ?? "build/bin/redoubt";
export const ANY_PORT = "127.0.0.1:0";
export const FIXTURES = "tests/e2e/browser/fixtures";

export interface Server {
  readonly url: string;
  readonly opsUrl: string;
  /** Resolves when it has exited. */
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

/** Returns the link to a new match. Unlike one opened from a page, it is the same in every run. */
export async function openMatch(
  serverUrl: string,
  order: object = {},
  ticket?: string,
): Promise<string> {
  const created = await fetch(`${serverUrl}api/matches`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      ...(ticket && { Authorization: `Bearer ${ticket}` }),
    },
    body: JSON.stringify({ seed: 1, ...order }),
  });
  if (!created.ok) throw new Error(`The server opened no match: ${await created.text()}`);
  const { id } = (await created.json()) as { id: string };
  return `${serverUrl}?match=${id}`;
}

/** The map and the rules are names of fixtures. Without `--data-dir` it stores nothing. */
export async function startServer(
  map: string,
  rules: string,
  flags: readonly string[],
  listen = ANY_PORT,
): Promise<Server> {
  const child = spawn(
    REDOUBT,
    [
      "serve",
      `--listen=${listen}`,
      ...(flags.some((flag) => flag.startsWith("--ops-listen"))
        ? []
        : [`--ops-listen=${ANY_PORT}`]),
      "--threads=1",
      `--map=${FIXTURES}/${map}.toml`,
      `--rules=${FIXTURES}/${rules}.toml`,
      ...(flags.some((flag) => flag.startsWith("--data-dir")) ? [] : ["--ephemeral"]),
      // A lobby would start the search, which takes a core for a while.
      ...(flags.some((flag) => flag.startsWith("--daily-attempts")) ? [] : ["--daily-attempts=0"]),
      ...flags,
    ],
    { stdio: ["ignore", "pipe", "inherit"] },
  );
  await once(child, "spawn");
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  let url = "";
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith("play: ")) url = line.slice("play: ".length);
    if (line.startsWith("ops: ")) return { url, opsUrl: line.slice("ops: ".length), stop };
  }
  throw new Error("The server ended before it was ready.");
}

/** A server that stores nothing. It is killed after the test, since a drain would take 8 s. */
export async function serverFor(
  t: TestContext,
  map: string,
  rules: string,
  ...flags: string[]
): Promise<Server> {
  const server = await startServer(map, rules, flags);
  t.after(() => server.stop("SIGKILL"));
  return server;
}
