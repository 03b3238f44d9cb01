// Usage: browsers.js [firefox] [webkit]. Compiles and runs the match in other browsers, from the top
// of the repository. It needs a display.
import { build } from "esbuild";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";

const web = fileURLToPath(new URL("..", import.meta.url));
const outfile = join(web, ".tests", "other_browsers.js");
process.chdir(resolve(web, "../.."));
await build({
  entryPoints: [resolve("tests/e2e/browser/others/main.ts")],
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
