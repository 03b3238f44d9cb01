// The redoubt-client package as its user gets it: packed, installed elsewhere, and run.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { openMatch, serverFor } from "../server";

const MODULES = resolve("client/web/node_modules");
/** Packed from the checkout, so that the install needs no registry. */
const DEPENDENCIES = ["flatbuffers", "ws"];
const TIMEOUT_MS = 60_000;

/** It must fail to compile without its comment, which shows that the types are not `any`. */
const MISUSE = `
  import { join } from "redoubt-client/node";
  // @ts-expect-error There is no such action.
  await (await join("")).command({ type: "fly" });`;

test("the package installs, has types, and its example wins a match", async (t) => {
  const scratch = mkdtempSync(join(tmpdir(), "redoubt-user-"));
  t.after(() => {
    rmSync(scratch, { recursive: true });
  });
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(program, args, { cwd: scratch, timeout: TIMEOUT_MS });
  const node = (...args: string[]) => run(process.execPath, ...args);
  const npm = (...args: string[]) =>
    run("npm", ...args, "--offline", "--ignore-scripts", `--cache=${join(scratch, "cache")}`);

  await node(resolve("client/web/scripts/pack.js"), scratch);
  assert.match(readdirSync(scratch).join(), /^redoubt-client-\d+\.\d+\.\d+\.tgz$/);
  await npm("pack", ...DEPENDENCIES.map((name) => join(MODULES, name)));
  writeFileSync(join(scratch, "package.json"), "{}");
  const tarballs = readdirSync(scratch).filter((name) => name.endsWith(".tgz"));
  await npm("install", "--no-audit", ...tarballs.map((name) => `./${name}`));
  copyFileSync(
    join(scratch, "node_modules/redoubt-client/examples/bot.mjs"),
    join(scratch, "bot.mjs"),
  );

  await t.test("the example type-checks with Node's module resolution and no DOM", async () => {
    writeFileSync(join(scratch, "misuse.mts"), MISUSE);
    const options =
      "--noEmit --strict --allowJs --checkJs --module nodenext --lib es2022 --types node";
    const tsc = [
      join(MODULES, "typescript/bin/tsc"),
      ...options.split(" "),
      "--typeRoots",
      join(MODULES, "@types"),
    ];
    const { stdout } = await node(...tsc, "bot.mjs", "misuse.mts").catch(
      (error: unknown) => error as { stdout: string },
    );
    assert.equal(stdout, "");
  });

  const server = await serverFor(t, "yard", "brief");

  await t.test("the example builds next to the enemies in its replica, and kills", async () => {
    const { stdout } = await node("bot.mjs", await openMatch(server.url));
    assert.match(stdout, /^Victory with [1-3] kills\n$/);
  });

  await t.test("it fails with the reason if there is no such match, or no server", async () => {
    await assert.rejects(node("bot.mjs", `${server.url}?match=gone`), {
      code: 1,
      stderr: /Error: .*match/i,
    });
    await assert.rejects(node("bot.mjs", `${server.url}elsewhere`), {
      code: 1,
      stderr: /HTTP status 404/,
    });
    await server.stop("SIGKILL");
    await assert.rejects(node("bot.mjs", server.url), { code: 1, stderr: /does not answer/ });
  });
});
