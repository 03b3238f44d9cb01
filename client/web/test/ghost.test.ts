import assert from "node:assert/strict";
import { test } from "node:test";
import { Terrain } from "../src/engine/render/terrain";
import { Builder, type SendCommand } from "../src/games/defense/input/builder";
import { defenseState, fieldMap, GUN, rayBetween, rayDownTo } from "./samples";

const BUILT = [{ type: "build", kind: GUN, site: { cellX: 10, cellZ: 15, y: 0 } }];

function placeGhost() {
  const sent: Parameters<SendCommand>[0][] = [];
  const match = defenseState();
  const builder = new Builder(match, new Terrain(fieldMap()), (action) => sent.push(action));
  builder.toggle(GUN);
  builder.tap(rayDownTo(21, 31));
  return { sent, builder };
}

test("a tap on the top of a ghost builds it, and not on the ground behind", () => {
  const { sent, builder } = placeGhost();
  builder.tap(rayBetween([21, 6, 50], [21, 1.8, 31]));
  assert.deepEqual(sent, BUILT);
});

test("a tap within a fingertip of a distant ghost builds it, and one beyond moves it", () => {
  const near = placeGhost();
  near.builder.tap(rayBetween([21, 100, 31], [23.5, 0, 31]), 0.03);
  assert.deepEqual(near.sent, BUILT);

  const far = placeGhost();
  far.builder.tap(rayBetween([21, 100, 31], [25, 0, 31]), 0.03);
  assert.deepEqual([far.sent, far.builder.plan], [[], [{ cellX: 12, cellZ: 15, y: 0 }]]);
});
