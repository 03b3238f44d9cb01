import assert from "node:assert/strict";
import { test } from "node:test";
import { Priority } from "redoubt-client/defense";
import { Vector2 } from "three";
import { hash } from "../src/engine/render/noise";
import { Terrain } from "../src/engine/render/terrain";
import { siteAlong, siteAt } from "../src/games/defense/build_grid";
import { Builder, type SendCommand } from "../src/games/defense/input/builder";
import { pinch } from "../src/games/defense/input/pinch";
import { MAX_LINE_CELLS, wallLine } from "../src/games/defense/input/wall_line";
import {
  bridgeMap,
  defenseState,
  fieldMap,
  GUN,
  rayBetween,
  rayDownTo,
  snapshot,
  structure,
  WALL,
} from "./samples";

function setUp() {
  const state = defenseState();
  const sent: Parameters<SendCommand>[0][] = [];
  const builder = new Builder(state, new Terrain(fieldMap()), (action) => sent.push(action));
  state.applySnapshot(snapshot({ structures: [structure(3)] }));
  return { state, sent, builder };
}

test("a click asks for one tower and shows it at once, even without the credits", () => {
  const { state, sent, builder } = setUp();
  builder.toggle(GUN);
  assert.equal(builder.beginLine(rayDownTo(21, 31)), false);
  builder.confirm(rayDownTo(21, 31));
  assert.deepEqual(sent, [{ type: "build", kind: GUN, site: { cellX: 10, cellZ: 15, y: 0 } }]);
  assert.equal(state.pending.length, 1);
});

test("a finger builds a tower only with its second tap on one cell", () => {
  const { sent, builder } = setUp();
  builder.toggle(GUN);
  builder.tap(rayDownTo(41, 31));
  builder.tap(rayDownTo(21, 31));
  assert.deepEqual([sent, builder.plan.length], [[], 1]);
  builder.tap(rayDownTo(21.5, 30.5));
  assert.deepEqual(sent, [{ type: "build", kind: GUN, site: { cellX: 10, cellZ: 15, y: 0 } }]);
});

test("the ping tool marks one place, and builds nothing", () => {
  const { sent, builder } = setUp();
  builder.toggle(GUN);
  builder.togglePing();
  builder.tap(rayDownTo(21, 31));
  builder.tap(rayDownTo(21, 31));
  assert.deepEqual(
    sent.map((action) => action.type === "ping" && [action.at.x, action.at.z]),
    [[21, 31]],
  );
});

test("the last priority is followed by the first", () => {
  const { state, sent, builder } = setUp();
  state.applySnapshot(snapshot({ structures: [structure(3, { priority: Priority.Weakest })] }));
  builder.confirm(rayDownTo(7, 11));
  builder.cyclePriority();
  assert.deepEqual(sent, [{ type: "priority", structure: 3, priority: Priority.Nearest }]);
});

test("parting fingers zoom in, and a twist past level is small", () => {
  const anchor = new Vector2();
  assert.deepEqual(pinch(anchor, new Vector2(50, 0), new Vector2(100, 0)), { zoom: 0.5, twist: 0 });
  const { twist } = pinch(anchor, new Vector2(100, -1), new Vector2(100, 1));
  assert.equal(twist.toFixed(3), "0.020");
  assert.deepEqual(pinch(anchor, new Vector2(50, 0), anchor), { zoom: 1, twist: 0 });
});

test("a drag lays walls on the free cells of its line", () => {
  const { sent, builder } = setUp();
  builder.toggle(WALL);
  builder.beginLine(rayDownTo(3, 11));
  builder.confirm(rayDownTo(11, 11));
  assert.deepEqual(
    sent.map((action) => action.type === "build" && action.site.cellX),
    [1, 2, 4, 5],
  );
});

test("a cancelled drag, or a key with no kind, builds nothing", () => {
  const { sent, builder } = setUp();
  builder.toggle(WALL);
  builder.beginLine(rayDownTo(3, 21));
  builder.cancel();
  builder.toggle(8);
  builder.confirm(rayDownTo(11, 21));
  assert.deepEqual(sent, []);
});

test("a click on a tower's side selects it, and a sale names it once", () => {
  const { sent, builder } = setUp();
  builder.confirm(rayBetween([40, 9, 11], [8, 2, 11]));
  builder.sell();
  builder.sell();
  assert.deepEqual(sent, [{ type: "sell", structure: 3 }]);
});

test("a click on the footing selects a tower that stands a little above the ground", () => {
  const { state, builder } = setUp();
  state.applySnapshot(snapshot({ structures: [structure(3, { y: 0.4 })] }));
  builder.confirm(rayBetween([7, 10, 22], [7, 0, 11.9]));
  assert.equal(builder.selected?.id, 3);
});

test("a line of walls has no gap at a corner, and ends at the pointer or at its limit", () => {
  const terrain = new Terrain(fieldMap());
  const site = (i: number, j: number) =>
    siteAt(terrain, Math.floor(hash(i, j) * 40), Math.floor(hash(i, j + 1) * 40), 0);
  for (let i = 0; i < 200; i++) {
    const line = wallLine(terrain, site(i, 0), site(i, 2));
    line.slice(1).forEach(({ cellX, cellZ }, before) => {
      assert.equal(Math.abs(cellX - line[before].cellX) + Math.abs(cellZ - line[before].cellZ), 1);
    });
    assert.ok(line.length <= MAX_LINE_CELLS);
    if (line.length < MAX_LINE_CELLS) assert.deepEqual(line.at(-1), site(i, 2));
  }
});

test("a line of walls passes under a bridge", () => {
  const line = wallLine(
    new Terrain(bridgeMap()),
    { cellX: 2, cellZ: 4, y: 0 },
    { cellX: 12, cellZ: 4, y: 0 },
  );
  assert.deepEqual(
    line.map(({ y }) => y),
    Array<number>(11).fill(0),
  );
});

test("steep or low ground under a bridge is not offered, since the server would build on the deck", () => {
  const { ground } = fieldMap((x) => Math.min(4, Math.max(0, (x - 16) * 2)));
  const terrain = new Terrain({ ...bridgeMap(), ground });
  const sent: Parameters<SendCommand>[0][] = [];
  const builder = new Builder(defenseState(), terrain, (action) => sent.push(action));
  const under = (x: number) => rayBetween([x, 5, 9], [x, 0, 9]);
  assert.equal(siteAlong(terrain, under(17)), null);
  assert.equal(siteAlong(terrain, rayDownTo(17, 9))?.y, 6);

  builder.toggle(WALL);
  builder.beginLine(under(13));
  builder.confirm(rayDownTo(21, 9));
  assert.deepEqual(
    sent.map((action) => action.type === "build" && [action.site.cellX, action.site.y]),
    [
      [6, 0],
      [7, 0],
      [10, 4],
    ],
  );
});
