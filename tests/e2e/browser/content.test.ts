// A modder with the lobby and the administration page open, who edits files in the data folder.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { administer } from "./administered";
import { gone } from "./steps";

test("open pages follow the data folder, and show a file's error as text", async (t) => {
  const server = await administer(t);
  const lobby = await server.open(server.url);
  const chosen = (key: string, name: string) =>
    lobby.sees(`#choose-${key} .option:has(input:checked)`, name);
  await lobby.press("#choose-map .option:has-text('Canyon')");

  for (const name of ["modes", "rules"]) mkdirSync(join(server.folder, name));
  copyFileSync("tests/pack/fixtures/siege_v1.rdm", join(server.folder, "modes/siege.rdm"));
  await lobby.sees("#choose-rules .option", "Siege");
  await chosen("map", "Canyon");
  await chosen("rules", "Drill");
  await lobby.press("#choose-map .option:has-text('Ford')");
  await chosen("rules", "Siege");

  const admin = await server.signIn();
  const bad = join(server.folder, "rules/bad.toml");
  writeFileSync(bad, "version = '<b>1</b>'");
  await admin.sees("#content td", /bad\.toml:1.*<b>1<\/b>/);
  await admin.screenshot("administration-content");
  assert.equal(await admin.page.locator("b").count(), 0);
  rmSync(bad);
  await gone(admin, "#content td:text-is('error')");
  assert.deepEqual([...lobby.faults, ...admin.faults], []);
  await admin.page.close();
});
