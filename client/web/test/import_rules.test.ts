// Runs the lint's import rules over small trees that break them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";

/** What each file under client/web/src imports. */
const TREE = {
  "main.ts": ["./games/index"],
  "games/index.ts": ["./a/index"],
  "games/a/index.ts": ["../../engine/base"],
  "games/b/index.ts": ["../a/index"],
  "lobby/list.ts": ["../games/index"],
  "engine/base.ts": [],
  "engine/view.ts": ["../games/a/index"],
  "engine/left.ts": ["./right"],
  "engine/right.ts": ["./left"],
};

test("a circle and each crossing of the boundary fail the lint, though they import only types", (t) => {
  const root = mkdtempSync(join(tmpdir(), "redoubt-imports-"));
  t.after(() => {
    rmSync(root, { recursive: true });
  });
  for (const [name, imports] of Object.entries(TREE)) {
    const file = join(root, "client/web/src", name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, imports.map((from) => `import type { T } from "${from}";`).join(""));
  }
  const cruiser = resolve("client/web/node_modules/dependency-cruiser/bin/dependency-cruise.mjs");
  const { status, stdout } = spawnSync(
    process.execPath,
    [cruiser, `--config=${resolve("client/web/import_rules.cjs")}`, "client"],
    { cwd: root, encoding: "utf8", env: { NO_COLOR: "1" } },
  );
  const errors = stdout.matchAll(/error (\S+) client\/web\/src\/(\S+)/g);
  assert.deepEqual(Array.from(errors, ([, rule, file]) => `${rule} ${file}`).sort(), [
    "engine-is-lowest: engine/view.ts",
    "games-are-independent: games/b/index.ts",
    "no-circle: engine/left.ts",
    "only-main-imports-games: engine/view.ts",
    "only-main-imports-games: lobby/list.ts",
  ]);
  assert.notEqual(status, 0);
});
