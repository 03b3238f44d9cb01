// The PostgreSQL, three servers and Caddy of `./dev cluster`, for as long as one test lasts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { FIXTURES, REDOUBT } from "./server";

export interface ClusterServer {
  readonly name: string;
  readonly url: string;
  readonly opsUrl: string;
  /** It changes when a server that has ended is replaced, at the same addresses. */
  pid: number;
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
  const child = spawn("python3", [...script, ...flags], { stdio: ["ignore", "pipe", "pipe"] });
  await once(child, "spawn");
  const exited = once(child, "exit");
  t.after(() => {
    child.kill("SIGTERM");
    return exited;
  });

  let url = "";
  const servers: ClusterServer[] = [];
  createInterface(child.stderr).on("line", (line) => {
    const replaced = servers.find(({ name }) => line.startsWith(`${name} ended`));
    if (replaced) replaced.pid = Number(line.split(" ").at(-1));
    else console.error(line);
  });
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith("play: ")) url = line.slice("play: ".length);
    const found = /^(\S+): play (\S+) ops (\S+) pid (\d+)$/.exec(line);
    if (found)
      servers.push({ name: found[1], url: found[2], opsUrl: found[3], pid: Number(found[4]) });
    if (line.startsWith("logs: ")) return { url, servers };
  }
  throw new Error("The cluster ended before it was ready.");
}

/** Those that are up, and on which any of these gauges is above zero. */
export async function serversWith(
  servers: readonly ClusterServer[],
  ...gauges: string[]
): Promise<ClusterServer[]> {
  const aboveZero = new RegExp(`^(${gauges.join("|")}) [1-9]`, "m");
  const found = [];
  for (const server of servers) {
    const reply = await fetch(`${server.opsUrl}metrics`).catch(() => null);
    if (reply && aboveZero.test(await reply.text())) found.push(server);
  }
  return found;
}
