// Turns the protocol's schemas into TypeScript in client/js/generated. $FLATC names the
// compiler. With --if-stale it keeps output that is up to date, so that the build has nothing to redo.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const flatc = process.env.FLATC ?? "flatc";

function generate(name, folder, namespace) {
  const schema = fileURLToPath(new URL(`../../../protocol/${name}.fbs`, import.meta.url));
  const output = fileURLToPath(new URL(`../../js/${folder}`, import.meta.url));
  const entryPoint = join(output, `${name}_generated.ts`);
  const upToDate =
    existsSync(entryPoint) && statSync(entryPoint).mtimeMs > statSync(schema).mtimeMs;
  if (upToDate && process.argv.includes("--if-stale")) return;

  const { error, status } = spawnSync(flatc, ["--ts", "-o", output, schema], { stdio: "inherit" });
  if (error) {
    process.stderr.write(`Cannot run ${flatc} (${error.code}). Install flatbuffers-compiler.\n`);
  }
  if (status !== 0) process.exit(status ?? 1);
  // The compiler's own entry point omits the types that no other refers to, or has another name.
  const types = readdirSync(join(output, namespace)).filter((file) => file.endsWith(".ts"));
  const exports = types.map((file) => `export * from "./${namespace}/${basename(file, ".ts")}";\n`);
  writeFileSync(entryPoint, exports.join(""));
}

generate("messages", "generated", "redoubt/wire");
generate("rally", "generated/rally", "redoubt/wire/rally");
