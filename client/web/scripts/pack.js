// Usage: pack.js FOLDER. Builds the redoubt-client package from client/js, and writes its tarball
// there. Run generate.js first.
import { build } from "esbuild";
import { execFileSync, execSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const web = fileURLToPath(new URL("..", import.meta.url));
const js = resolve(web, "../js");
const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const manifest = readManifest(js);

/** The package is tested with the versions that client/web installs, so it must name the same. */
function checkDependencies() {
  for (const [name, version] of Object.entries(manifest.dependencies)) {
    const installed = readManifest(join(web, "node_modules", name)).version;
    if (installed !== version) {
      throw new Error(
        `client/js/package.json needs ${name} ${version}, but client/web has ${installed}.`,
      );
    }
  }
}

function emitCode(outdir) {
  return build({
    absWorkingDir: js,
    entryPoints: ["src/index.ts", "src/defense/index.ts", "src/rally/index.ts", "src/node.ts"],
    outdir,
    bundle: true,
    splitting: true,
    packages: "external",
    // Without the tsconfig's paths, dependencies stay imports.
    tsconfigRaw: {},
    format: "esm",
    target: "es2022",
    logLevel: "warning",
  });
}

function emitTypes(outDir) {
  const tsc = join(web, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "-p", join(js, "tsconfig.pack.json"), "--outDir", outDir], {
    stdio: "inherit",
  });
  // Node's resolution needs the extensions that the sources and flatc's output leave out.
  for (const name of readdirSync(outDir, { recursive: true })) {
    if (!name.endsWith(".d.ts")) continue;
    const file = join(outDir, name);
    const relativeImport = /((?:from |import\()["']\.[^"']*?)(?:\.js)?(["'])/g;
    writeFileSync(file, readFileSync(file, "utf8").replace(relativeImport, "$1.js$2"));
  }
}

if (process.argv.length !== 3) {
  process.stderr.write("Usage: npm run -s pack -- FOLDER\n");
  process.exit(2);
}
// npm runs a script in the package's folder, and says in INIT_CWD where it was called.
const destination = resolve(process.env.INIT_CWD ?? ".", process.argv[2]);
const staging = mkdtempSync(join(tmpdir(), "redoubt-client-"));
try {
  checkDependencies();
  await emitCode(join(staging, "dist"));
  emitTypes(join(staging, "types"));
  for (const name of ["package.json", "README.md", "examples"]) {
    cpSync(join(js, name), join(staging, name), { recursive: true });
  }
  cpSync(resolve(web, "../../LICENSE"), join(staging, "LICENSE"));
  execSync("npm pack --offline --loglevel=error", {
    cwd: staging,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const tarball = `${manifest.name}-${manifest.version}.tgz`;
  mkdirSync(destination, { recursive: true });
  cpSync(join(staging, tarball), join(destination, tarball));
} finally {
  rmSync(staging, { recursive: true });
}
