// Usage: run.js FILE [ARGUMENTS]. Compiles a TypeScript program and runs it. FILE is relative to the
// top of the repository, which is where the program runs.
import { build } from "esbuild";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";

const web = fileURLToPath(new URL("..", import.meta.url));
const [file] = process.argv.splice(2, 1);
process.chdir(resolve(web, "../.."));

// Packages stay out of the bundle, which therefore has to lie beside node_modules.
const outfile = join(web, ".tests", "programs", file.replace(/\.ts$/, ".js"));
await build({
  entryPoints: [resolve(file)],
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
