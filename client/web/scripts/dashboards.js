// Usage: dashboards.js [--check]. Compiles the generator of Grafana's dashboards, and runs it from
// the top of the repository.
import { build } from "esbuild";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";

const web = fileURLToPath(new URL("..", import.meta.url));
process.chdir(join(web, "../.."));

// Packages stay out of the bundle, which therefore has to lie beside node_modules.
const outfile = join(web, ".tests/dashboards/main.js");
await build({
  entryPoints: [join(web, "../../deploy/grafana/generator/main.ts")],
  outfile,
  bundle: true,
  packages: "external",
  tsconfig: join(web, "tsconfig.json"),
  platform: "node",
  format: "esm",
  target: "node18",
  logLevel: "warning",
});
await import(pathToFileURL(outfile));
