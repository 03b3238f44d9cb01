import assert from "node:assert/strict";
import { test } from "node:test";
import { hash } from "../src/engine/render/noise";
import {
  type Box,
  clearOf,
  frontsOf,
  shareInTheOpen,
} from "../src/games/defense/hud/marker_layout";

const SCREEN = { left: -400, right: 400, top: -300, bottom: 300 };
const PANELS = [
  { left: -150, right: 150, top: -290, bottom: -200 },
  { left: 250, right: 450, top: 150, bottom: 350 },
];

test("a row of spawns is one front, in whatever order they come", () => {
  const spawns = [0, 40, 200, 20].map((x) => ({ x, y: 0, z: 8 }));
  assert.deepEqual(
    frontsOf(spawns).map((at) => at.toArray()),
    [
      [200, 0, 8],
      [20, 0, 8],
    ],
  );
});

test("a base with spawns all round it has no labels for them", () => {
  const spawns = Array.from({ length: 16 }, (_, i) => ({ x: 60 * i, y: 0, z: 8 }));
  assert.equal(frontsOf(spawns.slice(0, 6)).length, 6);
  assert.deepEqual(frontsOf(spawns), []);
});

test("a label stays at its place if that is in the open, and never leaves the open", () => {
  const within = (x: number, y: number, box: Box) =>
    x > box.left && x < box.right && y > box.top && y < box.bottom;
  const isOpen = (x: number, y: number) =>
    within(x, y, SCREEN) && !PANELS.some((panel) => within(x, y, panel));
  for (let i = 0; i < 2000; i++) {
    const [x, y] = [i % 10 === 0 ? 0 : (hash(i, 1) - 0.5) * 1200, (hash(i, 2) - 0.5) * 900];
    const share = shareInTheOpen({ x, y }, SCREEN, PANELS);
    assert.equal(share === 1, isOpen(x, y), `${x}, ${y}`);
    assert.ok(isOpen(x * (share - 1e-9), y * (share - 1e-9)), `${x}, ${y}`);
  }
});

test("a label gives way to one that it would cover, and to no other", () => {
  const size = { x: 80, y: 25 };
  assert.deepEqual(clearOf([{ x: 30, y: 200 }], { x: 0, y: 200 }, size), { x: 0, y: 175 });
  assert.deepEqual(clearOf([{ x: 0, y: 100 }], { x: 0, y: 200 }, size), { x: 0, y: 200 });
  assert.deepEqual(clearOf([{ x: 0, y: 0 }], { x: 40, y: 5 }, size), { x: 40, y: 25 });
});
