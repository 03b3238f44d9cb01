import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, Farewell, Phase } from "../src";
import { FakeNetwork } from "./fake_network";

async function joined() {
  const network = new FakeNetwork();
  const joining = Client.join(network, { game: "rally", token: undefined });
  network.last.welcome().snapshot(2, Phase.Running);
  return { network, client: await joining };
}

test("a first connection that fails is not tried again", async () => {
  const network = new FakeNetwork();
  const joining = Client.join(network);
  network.last.listener.onClose();
  await assert.rejects(joining, /does not answer/);
  assert.ok(network.idle);
});

test("the hello names the game, and a command is answered across a reconnect", async () => {
  const { network, client } = await joined();
  assert.equal(network.last.hello.game(), "rally");
  const answer = client.command({ type: "start" });
  network.drop().welcome().answer(1);
  assert.equal((await answer).accepted, true);
});

test("a slow loop gets the newest snapshot, and ends with the match", async () => {
  const { network, client } = await joined();
  const ticks = [];
  for await (const { tick } of client.snapshots()) {
    ticks.push(tick);
    network.last.snapshot(tick + 2, Phase.Running);
    network.last.snapshot(tick + 4, tick < 6 ? Phase.Running : Phase.Won);
  }
  assert.deepEqual([ticks, client.snapshot.tick], [[2, 6], 10]);
});

test("a kick rejects whatever waits, and whatever is asked later", async () => {
  const { network, client } = await joined();
  const waiting = client.command({ type: "start" });
  network.last.goodbye(Farewell.Kicked);
  const kicked = { disconnect: { type: "goodbye", reason: Farewell.Kicked, message: "" } };
  await assert.rejects(waiting, kicked);
  await assert.rejects(client.next("snapshot"), kicked);
  assert.ok(network.idle);
});
