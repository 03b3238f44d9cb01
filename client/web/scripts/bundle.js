// Usage: bundle.js FOLDER. Writes the files that the server sends to a browser.
import { build } from "esbuild";
import { resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

await build({
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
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
  outdir: resolve(process.argv[2]),
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
