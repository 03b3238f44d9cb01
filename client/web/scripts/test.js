// Usage: test.js FOLDER. Compiles each *.test.ts under the folder and runs it with node:test, from
// the top of the repository, so that tests name fixtures by relative path.
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const web = fileURLToPath(new URL("..", import.meta.url));
const folder = resolve(process.argv[2]);
const tests = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".test.ts"));
if (tests.length === 0) throw new Error(`There is no *.test.ts under ${folder}.`);

// Packages stay out of the bundles, which therefore have to lie beside node_modules.
const outdir = join(web, ".tests", basename(folder));
rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: tests.map((name) => join(folder, name)),
  outbase: folder,
  outdir,
  bundle: true,
  packages: "external",
  tsconfig: join(web, "tsconfig.json"),
  platform: "node",
  format: "esm",
  target: "node18",
  sourcemap: "inline",
  logLevel: "warning",
});

const bundles = tests.map((name) => join(outdir, name.replace(/\.ts$/, ".js")));
const { status } = spawnSync(
  process.execPath,
  ["--enable-source-maps", "--test", "--test-reporter=spec", ...bundles],
  { cwd: resolve(web, "../.."), stdio: "inherit" },
);
process.exitCode = status ?? 1;
