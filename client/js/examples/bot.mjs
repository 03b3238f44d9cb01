// Plays one match of tower defense. Usage: node bot.mjs [SERVER_URL or INVITE_LINK]
import { Phase } from "redoubt-client";
import { defenseAction, readRules, readSnapshot, Weapon } from "redoubt-client/defense";
import { join } from "redoubt-client/node";

const client = await join(process.argv[2] ?? "http://127.0.0.1:7777/", { name: "Bot" });
const { map, player } = client.welcome;
const { structures } = readRules(client.welcome);
const kind = structures.findIndex(({ weapon, level }) => weapon === Weapon.Gun && level === 0);
const cellNear = (/** @type {number} */ m) => Math.floor((m + Math.random() * 16 - 8) / map.cellM);

client.connection.view({ minX: 0, minZ: 0, maxX: map.sizeX, maxZ: map.sizeZ });
await client.command({ type: "ready", ready: true });
for await (const snapshot of client.snapshots()) {
  const { count, position } = client.replica.agentsAt(snapshot.tick);
  if (count === 0 || readSnapshot(snapshot).scores[player].credits < structures[kind].cost)
    continue;
  const site = { cellX: cellNear(position[0]), cellZ: cellNear(position[2]), y: position[1] };
  await client.command(defenseAction({ type: "build", kind, site })); // next to an enemy
}
const { phase, scores } = readSnapshot(client.snapshot);
console.log(`${phase === Phase.Won ? "Victory" : "Defeat"} with ${scores[player].kills} kills`);
client.close();
