// Usage: test.js FOLDER... Compiles each *.test.ts directly in the folders and runs it with node:test,
// from the top of the repository, so that tests name fixtures by relative path.
// $REDOUBT_TEST_JOBS is how many files run at a time.
import { build } from "esbuild";
import { readdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import process from "node:process";
import { run } from "node:test";
import { spec } from "node:test/reporters";
import { fileURLToPath, URL } from "node:url";

/** The browser tests mostly wait for matches to play out, so three files suit two cores. */
const DEFAULT_JOBS = 3;

const web = fileURLToPath(new URL("..", import.meta.url));
const root = resolve(web, "../..");
const tests = process.argv.slice(2).flatMap((folder) => {
  const names = readdirSync(folder).filter((name) => name.endsWith(".test.ts"));
  if (names.length === 0) throw new Error(`There is no *.test.ts in ${folder}.`);
  return names.map((name) => resolve(folder, name));
});
if (tests.length === 0) throw new Error("Usage: test.js FOLDER...");

// Packages stay out of the bundles, which therefore have to lie beside node_modules.
const outdir = join(web, ".tests");
await build({
  entryPoints: tests,
  outbase: root,
  outdir,
  bundle: true,
  packages: "external",
  tsconfig: join(web, "tsconfig.json"),
  loader: { ".html": "text" },
  platform: "node",
  format: "esm",
  target: "node18",
  sourcemap: "inline",
  logLevel: "warning",
});

process.chdir(root);
process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --enable-source-maps`;
run({
  files: tests.map((file) => join(outdir, relative(root, file).replace(/\.ts$/, ".js"))),
  concurrency: Number(process.env.REDOUBT_TEST_JOBS ?? DEFAULT_JOBS),
})
  .on("test:fail", () => (process.exitCode = 1))
  .compose(new spec())
  .pipe(process.stdout);
