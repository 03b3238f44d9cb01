import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

const SOURCES = "client/web/src";
/** GLSL's function, not three.js's method, which takes its arguments in another order. */
const CALL = /(?<![.\w])smoothstep\(([^,]*),([^,]*),/g;

// GLSL leaves the result undefined unless the first edge is the lower. Only literal edges can be
// checked here, so a shader whose edges vary scales the third argument instead.
test("every smoothstep in a shader has literal edges that rise", () => {
  const calls = readdirSync(SOURCES, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) =>
      Array.from(readFileSync(join(SOURCES, file), "utf8").matchAll(CALL), ([call, low, high]) => ({
        place: `${file}: ${call}`,
        rises: Number(low) < Number(high),
      })),
    );
  assert.notEqual(calls.length, 0);
  assert.deepEqual(
    calls.filter(({ rises }) => !rises).map(({ place }) => place),
    [],
  );
});
