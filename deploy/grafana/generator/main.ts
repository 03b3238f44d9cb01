// Writes deploy/grafana/dashboards/*.json. With --check, it only says whether they are up to date.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";

import { build } from "./frame";
import { loadTest } from "./load_test";
import { network } from "./network";
import { overview } from "./overview";
import { tickAnatomy } from "./tick_anatomy";

for (const page of [overview, tickAnatomy, network, loadTest]) {
  const path = `deploy/grafana/dashboards/${page.name}.json`;
  const json = `${JSON.stringify(build(page), null, 2)}\n`;
  if (!process.argv.includes("--check")) {
    writeFileSync(path, json);
  } else if (!existsSync(path) || readFileSync(path, "utf8").replaceAll("\r", "") !== json) {
    console.error(`${path} is out of date: run \`npm run dashboards\` in client/web.`);
    process.exitCode = 1;
  }
}
