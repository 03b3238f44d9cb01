// Two players on a cluster, whose match outlives its servers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { browserFor } from "./browser";
import { clusterFor, serversWith } from "./cluster";
import { buildGun, FREE_GROUND, ownFaults } from "./hosted";
import { DESKTOP, fewFrames, noPicture, Player } from "./player";

test("quick play meets across servers, and the seats outlive a killed and a frozen owner", async (t) => {
  const { url, servers } = await clusterFor(t, "drill");
  const browser = await browserFor(t);
  const quickPlay = async (address: string) => {
    const player = await Player.open(browser, address, [noPicture, fewFrames], DESKTOP);
    await player.press("#quick-play");
    await player.sees("#credits", /^300$/);
    return player;
  };

  // The balancer picks Ada's server. Bob takes one that has neither her socket nor her match.
  const ada = await quickPlay(url);
  const busy = await serversWith(servers, "redoubt_matches", "redoubt_relayed_clients");
  const idle = servers.find((server) => !busy.includes(server)) ?? assert.fail("None is idle.");
  const bob = await quickPlay(idle.url);
  assert.equal(new URL(bob.page.url()).search, new URL(ada.page.url()).search);
  await ada.sees("#readiness", "0 of 2");

  let loads = 0;
  for (const { page } of [ada, bob]) page.on("load", () => loads++);
  await buildGun(ada);
  await ada.sees("#credits", /^200$/);
  await ada.touch(FREE_GROUND);
  await ada.sees("#detail", /Gun.*Yours/s);

  // Each gives an order while the match has no owner. Only Ada's own seat may upgrade her gun.
  const [killed] = await serversWith(servers, "redoubt_matches");
  process.kill(killed.pid, "SIGKILL");
  await ada.press("#upgrade");
  await bob.press("#ready");
  await ada.sees("#credits", /^50$/);
  await ada.sees("#readiness", "1 of 2");
  await bob.sees("#credits", /^300$/);
  await ada.screenshot("cluster-taken-over");

  // Her socket stays open and silent, or her server says that the match has moved.
  const [frozen] = await serversWith(servers, "redoubt_matches");
  const redialled = ada.page.waitForEvent("websocket");
  process.kill(frozen.pid, "SIGSTOP");
  await redialled;
  await ada.page.locator("#reconnecting").waitFor({ state: "hidden" });
  process.kill(frozen.pid, "SIGCONT");
  await ada.sees("#readiness", "of 2");
  await ada.sees("#credits", /^50$/);
  assert.deepEqual([loads, ownFaults(ada), ownFaults(bob)], [0, [], []]);
});
