// The PostgreSQL, three servers and Caddy of `./dev cluster`, for as long as one test lasts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { FIXTURES, REDOUBT } from "./server";

const PROBE_MS = 10_000;

/** A server that is killed is replaced at the same addresses, by a process with another id. */
export interface ClusterServer {
  readonly url: string;
  readonly opsUrl: string;
  readonly pid: number;
}

export interface Cluster {
  /** The load balancer's. */
  readonly url: string;
  readonly servers: readonly ClusterServer[];
}

/** The rules are the name of a fixture. */
export async function clusterFor(t: TestContext, rules: string): Promise<Cluster> {
  const flags = ["--threads=1", `--map=${FIXTURES}/yard.toml`, `--rules=${FIXTURES}/${rules}.toml`];
  const script = ["-B", "loadtest/cluster/main.py", `--bin=${dirname(REDOUBT)}`];
  const child = spawn("python3", [...script, ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  await once(child, "spawn");
  const exited = once(child, "exit");
  t.after(() => {
    child.kill("SIGTERM");
    return exited;
  });

  let url = "";
  const servers: ClusterServer[] = [];
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith("play: ")) url = line.slice("play: ".length);
    const server = /: play (\S+) ops (\S+) pid (\d+)$/.exec(line);
    if (server) servers.push({ url: server[1], opsUrl: server[2], pid: Number(server[3]) });
    if (line.startsWith("logs: ")) return { url, servers };
  }
  throw new Error("The cluster ended before it was ready.");
}

/** Those on which any of these gauges is above zero. */
export async function serversWith(
  servers: readonly ClusterServer[],
  ...gauges: string[]
): Promise<ClusterServer[]> {
  const aboveZero = new RegExp(`^(${gauges.join("|")}) [1-9]`, "m");
  const found = [];
  for (const server of servers) {
    const reply = await fetch(`${server.opsUrl}metrics`, { signal: AbortSignal.timeout(PROBE_MS) });
    if (aboveZero.test(await reply.text())) found.push(server);
  }
  return found;
}
