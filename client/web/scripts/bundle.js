// Usage: bundle.js FOLDER. Writes the files that the server sends to a browser.
import { build } from "esbuild";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const web = fileURLToPath(new URL("..", import.meta.url));
const outdir = resolve(process.argv[2]);
const leastVersions = JSON.parse(readFileSync(join(web, "src/least_versions.json"), "utf8"));

const common = {
  absWorkingDir: web,
  tsconfig: "tsconfig.json",
  bundle: true,
  minify: true,
  logLevel: "warning",
  // These also decide which vendor prefixes esbuild adds to the style sheets.
  target: [
    ...Object.entries(leastVersions).map(([name, version]) => name.toLowerCase() + version),
    `ios${leastVersions.Safari}`,
  ],
};

const gameSheets = readdirSync(join(web, "src/games"))
  .sort()
  .map((game) => `src/games/${game}/style.css`)
  .filter((sheet) => existsSync(join(web, sheet)));

await Promise.all([
  build({
    ...common,
    outdir,
    entryPoints: { app: "src/main.ts", "admin/app": "admin/main.ts" },
    loader: { ".html": "text" },
    format: "esm",
  }),
  build({
    ...common,
    outdir,
    entryPoints: { loader: "src/loader.ts" },
    format: "iife",
    target: "es2015",
  }),
  build({
    ...common,
    outfile: join(outdir, "style.css"),
    stdin: {
      contents: ["page/style.css", ...gameSheets].map((sheet) => `@import "./${sheet}";`).join(""),
      resolveDir: web,
      loader: "css",
    },
    loader: { ".jpg": "dataurl" },
  }),
  build({
    ...common,
    outdir,
    entryPoints: {
      index: "page/index.html",
      icon: "page/icon.svg",
      "admin/index": "admin/index.html",
      "admin/style": "admin/style.css",
    },
    loader: { ".html": "copy", ".svg": "copy" },
  }),
]);
