// Usage: bundle.js FOLDER. Writes the files that the server sends to a browser.
import { build } from "esbuild";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const leastVersions = JSON.parse(
  readFileSync(new URL("../src/least_versions.json", import.meta.url), "utf8"),
);

const common = {
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
  outdir: resolve(process.argv[2]),
  tsconfig: "tsconfig.json",
  bundle: true,
  minify: true,
  logLevel: "warning",
};

await build({
  ...common,
  entryPoints: [
    { in: "src/main.ts", out: "app" },
    { in: "page/style.css", out: "style" },
    { in: "page/index.html", out: "index" },
    { in: "page/icon.svg", out: "icon" },
    { in: "admin/main.ts", out: "admin/app" },
    { in: "admin/style.css", out: "admin/style" },
    { in: "admin/index.html", out: "admin/index" },
  ],
  loader: { ".html": "copy", ".svg": "copy", ".jpg": "dataurl" },
  format: "esm",
  // These also decide which vendor prefixes esbuild adds to the style sheets.
  target: [
    ...Object.entries(leastVersions).map(([name, version]) => name.toLowerCase() + version),
    `ios${leastVersions.Safari}`,
  ],
});

await build({
  ...common,
  entryPoints: [{ in: "src/loader.ts", out: "loader" }],
  format: "iife",
  target: "es2015",
});
