// Usage: bench.js [ENEMIES]. Compiles and runs the frame benchmark, from the top of the repository.
import { build } from "esbuild";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";

const web = fileURLToPath(new URL("..", import.meta.url));
const outfile = join(web, ".tests", "frame.bench.js");
process.chdir(resolve(web, "../.."));
await build({
  entryPoints: [resolve("tests/e2e/browser/frame.bench.ts")],
  outfile,
  bundle: true,
  packages: "external",
  tsconfig: join(web, "tsconfig.json"),
  platform: "node",
  format: "esm",
  target: "node18",
  logLevel: "warning",
});
await import(pathToFileURL(outfile).href);
