// Turns the protocol's schema into TypeScript in client/js/generated. $FLATC names the
// compiler. With --if-stale it keeps output that is up to date, so that the build has nothing to redo.
import { spawnSync } from "node:child_process";
import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const flatc = process.env.FLATC ?? "flatc";
const schema = fileURLToPath(new URL("../../../protocol/messages.fbs", import.meta.url));
const output = fileURLToPath(new URL("../../js/generated", import.meta.url));

const entryPoint = join(output, "messages_generated.ts");

const upToDate = existsSync(entryPoint) && statSync(entryPoint).mtimeMs > statSync(schema).mtimeMs;
if (upToDate && process.argv.includes("--if-stale")) process.exit(0);

const { error, status } = spawnSync(flatc, ["--ts", "-o", output, schema], { stdio: "inherit" });
if (error) {
  process.stderr.write(`Cannot run ${flatc} (${error.code}). Install flatbuffers-compiler.\n`);
}
// Later compilers than Debian 12's name the entry point after the namespace, not the schema.
if (existsSync(join(output, "redoubt", "wire.ts"))) {
  writeFileSync(entryPoint, 'export * from "./redoubt/wire";\n');
}
process.exitCode = status ?? 1;
