// Turns the protocol's schema into TypeScript under generated/. $FLATC names the compiler.
import { spawnSync } from "node:child_process";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const flatc = process.env.FLATC ?? "flatc";
const schema = fileURLToPath(new URL("../../../protocol/messages.fbs", import.meta.url));
const output = fileURLToPath(new URL("../generated", import.meta.url));

const { error, status } = spawnSync(flatc, ["--ts", "-o", output, schema], { stdio: "inherit" });
if (error) {
  process.stderr.write(`Cannot run ${flatc} (${error.code}). Install flatbuffers-compiler.\n`);
}
process.exitCode = status ?? 1;
