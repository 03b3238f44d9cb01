// The game, the load tester and administration, under a sub-path of a real nginx.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { host, ownFaults } from "./hosted";
import { type Edit, startNginx } from "./nginx";
import { DESKTOP } from "./player";
import { REDOUBT } from "./server";
import { buildWinningGun } from "./steps";

const TRUSTED = "--trusted-proxies=127.0.0.1";
/** What most guides to nginx have. */
const USUAL: Edit[] = [
  ["Host $http_host;", "Host $host;"],
  [/proxy_set_header X-Forwarded-(Host|Prefix) .*/g, ""],
];

/** Chromium resolves this name to loopback by itself. The page would not use a link to 127.0.0.1. */
function byName(site: string): string {
  return site.replace("127.0.0.1", "game.localhost");
}

test("a browser plays a match through deploy/nginx.conf, and every link keeps the path", async (t) => {
  const { url, open } = await host(t, "drill", TRUSTED);
  const site = byName(await startNginx(t, url));
  const player = await open(site.slice(0, -1), { ...DESKTOP, deviceScaleFactor: 1 });
  const { page } = player;
  await player.press("#create");
  await player.sees("#credits", "300");
  const link = page.url();
  assert.ok(link.startsWith(`${site}?match=`), link);
  assert.equal(await page.inputValue("#invite-link"), link);

  await buildWinningGun(player);
  await player.press("#ready");
  await player.sees("#credits", /^53$/);
  await player.screenshot("nginx-match");
  await player.press("#call");
  await player.sees("#outcome", "Victory");
  await player.sees("#watch-replay");
  assert.equal(await page.getAttribute("#watch-replay", "href"), link.replace("match=", "replay="));

  await player.press("#rematch");
  await page.waitForURL(({ href }) => href !== link && href.startsWith(`${site}?match=`));
  await player.sees("#readiness", "0 of 1");
  assert.equal(await page.inputValue("#invite-link"), page.url());
  assert.deepEqual(ownFaults(player), []);
});

test("nginx's usual Host header works on another port, with no setting", async (t) => {
  const { url, open } = await host(t, "drill");
  const site = await startNginx(t, url, ...USUAL);
  const player = await open(byName(site));
  await player.press("#create");
  await player.sees("#credits", "300");
  assert.equal(await player.page.inputValue("#invite-link"), player.page.url());
  assert.deepEqual(ownFaults(player), []);
});

test("the page says why a proxy's WebSocket is refused", async (t) => {
  const { url, open } = await host(t, "drill");
  const player = await open(url);
  const cases: [Edit, RegExp][] = [
    [
      ["Host $http_host;", "Host $proxy_host.localhost;"],
      /may not use this server.*public_url.*http_host/,
    ],
    [["proxy_set_header Upgrade $http_upgrade;", ""], /WebSocket does not open.*Upgrade/],
    [
      ["location /redoubt/ {", "location = /redoubt/ws { return 403; } location /redoubt/ {"],
      /403/,
    ],
  ];
  for (const [edit, reason] of cases) {
    await player.page.goto(`${await startNginx(t, url, edit)}?match=`);
    await player.sees("#notice", reason);
  }
});

test("the load tester plays a match to its end through deploy/nginx.conf", async (t) => {
  const password = "--password=ключ & 100%+";
  const { url, admin, folder } = await host(t, "brief", TRUSTED, password);
  const site = await startNginx(t, url);
  const report = join(folder, "report.json");
  const flags = [`--url=${site}`, `--url=${site.slice(0, -1)}`, password, `--json=${report}`];
  const load = spawn(
    join(dirname(REDOUBT), "redoubt-loadtest"),
    [...flags, "--matches=2", "--players=2", "--duration=2m"],
    { stdio: ["ignore", "ignore", "inherit"] },
  );
  const exited = once(load, "exit");
  t.after(() => load.kill("SIGKILL"));

  while ((await admin<{ results: unknown[] }>("results")).results.length < 2) {
    assert.equal(load.exitCode ?? load.signalCode, null, "The load tester ended first.");
    await pause(100);
  }
  load.kill("SIGINT");
  await exited;
  const figures = JSON.parse(readFileSync(report, "utf8")) as Record<string, number>;
  assert.deepEqual([figures.errors, figures.disconnects, figures.desyncs], [0, 0, 0]);
  assert.ok(figures.builds_accepted > 0 && figures.snapshots > 0);
});

test("administration works under a path, with or without the final slash", async (t) => {
  const { opsUrl, folder, token, open } = await host(t, "drill");
  const site = await startNginx(t, opsUrl);

  for (const slash of ["", "/"]) {
    const flags = [`--url=${site.slice(0, -1)}${slash}`, `--data-dir=${folder}`, "--json"];
    const { stdout } = await promisify(execFile)(REDOUBT, ["admin", ...flags, "status"]);
    assert.match(stdout, /"matches": 0/);

    const person = await open(`${site}admin${slash}`);
    await person.type("#token", token);
    await person.sees("#status", "Matches");
    assert.deepEqual(person.faults, []);
  }
});
