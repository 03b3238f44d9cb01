// Usage: lint.js [--write] [CHECK...]. Runs the named checks, or all, over the repository's
// TypeScript. With --write, `format` rewrites files. Caches are kept in node_modules/.cache.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const WEB = "client/web";
const FOLDERS = [WEB, "client/js", "tests/e2e/browser", "deploy/grafana/generator"];
const PROJECTS = [...FOLDERS, `${WEB}/test`];

process.chdir(fileURLToPath(new URL("../../..", import.meta.url)));
// Other versions of the tools may find other faults in the same files.
const cache = resolve(WEB, "node_modules/.cache/lint", hashOf([`${WEB}/package-lock.json`]));
mkdirSync(cache, { recursive: true });

function filesIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !["node_modules", "dist", ".tests"].includes(name))
    .flatMap((entry) =>
      entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name),
    );
}

function hashOf(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest("hex").slice(0, 16);
}

async function tool(script, ...args) {
  const child = spawn(process.execPath, [join(WEB, "node_modules", script), ...args], {
    stdio: "inherit",
  });
  const [status] = await once(child, "exit");
  if (status !== 0) process.exitCode = 1;
}

const CHECKS = {
  format: () =>
    tool(
      "prettier/bin/prettier.cjs",
      process.argv.includes("--write") ? "--write" : "--check",
      `--config=${WEB}/.prettierrc.json`,
      `--ignore-path=${WEB}/.prettierignore`,
      "--log-level=warn",
      "--cache",
      "--cache-strategy=content",
      `--cache-location=${cache}/prettier`,
      ...FOLDERS,
    ),
  imports: () =>
    tool(
      "dependency-cruiser/bin/dependency-cruise.mjs",
      `--config=${WEB}/import_rules.cjs`,
      ...FOLDERS,
    ),
  types: async () => {
    for (const project of PROJECTS) {
      const state = `${cache}/${project.replaceAll("/", "-")}.tsbuildinfo`;
      await tool("typescript/bin/tsc", "-p", project, "--incremental", "--tsBuildInfoFile", state);
    }
  },
  code: () =>
    tool(
      "eslint/bin/eslint.js",
      `--config=${WEB}/eslint.config.js`,
      "--max-warnings=0",
      "--cache",
      "--cache-strategy=content",
      `--cache-location=${cache}/eslint`,
      ...FOLDERS,
    ),
};

const named = process.argv.slice(2).filter((word) => word !== "--write");
if (!named.every((name) => Object.hasOwn(CHECKS, name))) {
  process.stderr.write(`The checks are: ${Object.keys(CHECKS).join(", ")}.\n`);
  process.exit(2);
}

// Even with their caches the tools take seconds to start, so none runs on files that have all passed.
const passed = join(cache, `passed-${hashOf(FOLDERS.flatMap(filesIn))}`);
if (named.length > 0 || !existsSync(passed)) {
  await Promise.all((named.length > 0 ? named : Object.keys(CHECKS)).map((name) => CHECKS[name]()));
  if (named.length === 0 && !process.exitCode) writeFileSync(passed, "");
}
