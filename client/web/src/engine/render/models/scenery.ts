// The props that a map can name. Each origin is on the ground, and each reaches below for slopes.
import type { BufferGeometry } from "three";
import type { Theme } from "../themes";
import { ball, box, drum, Model } from "./model";

const BARK = { colour: 0x5b4129 };
const DEAD_WOOD = { colour: 0x4a3f3a };

export interface Scenery {
  readonly model: (theme: Theme) => BufferGeometry;
  /** The two colours between which each copy's painted parts vary. */
  readonly paint: (theme: Theme) => readonly [number, number];
  /** The height of its flame, if it has one. */
  readonly flameM?: number;
}

/** A branch that leaves the axis at height `y`. */
function limb(radiusM: number, lengthM: number, y: number, lean: number, turn: number) {
  return drum([radiusM, radiusM / 4, lengthM], [0, 0, 0], 4)
    .rotateX(lean)
    .translate(0, y, 0)
    .rotateY(turn);
}

function tree(): BufferGeometry {
  return new Model()
    .add(BARK, drum([0.42, 0.25, 4], [0, -1, 0], 5))
    .add({}, ball(1.9, [0, 4.1, 0]), ball(1.4, [1.3, 3.1, 0.4]), ball(1.3, [-1, 3.2, -0.8]))
    .finish();
}

function pine({ snowy }: Theme): BufferGeometry {
  const model = new Model()
    .add(BARK, drum([0.35, 0.25, 3], [0, -1.5, 0], 3))
    .add({}, drum([2.1, 0, 3.6], [0, 1.1, 0], 6), drum([1.5, 0, 3.3], [0, 2.9, 0], 5));
  if (snowy) {
    model.add(
      { colour: 0xffffff },
      drum([1.6, 0, 2.6], [0, 2.15, 0], 6),
      drum([0.95, 0, 1.9], [0, 4.35, 0], 5),
    );
  }
  return model.finish();
}

function deadTree(): BufferGeometry {
  const limbs = [0, 1, 2, 3, 4].map((i) =>
    limb(0.17, 2.3 - i * 0.25, 1.4 + i * 0.55, 0.9, i * 2.4),
  );
  return new Model().add(DEAD_WOOD, drum([0.42, 0.06, 6], [0, -1, 0], 5), ...limbs).finish();
}

function rock(): BufferGeometry {
  const boulder = ball(1, [0, 0, 0]).rotateZ(0.5).scale(1.1, 0.8, 0.9).translate(0, 0.25, 0);
  return new Model().add({}, boulder, ball(0.5, [0.95, 0.1, 0.45])).finish();
}

function bush(): BufferGeometry {
  return new Model()
    .add({}, ball(0.75, [0, 0.4, 0]), ball(0.55, [0.7, 0.25, 0.2]), ball(0.5, [-0.5, 0.2, 0.5]))
    .finish();
}

function cactus(): BufferGeometry {
  const model = new Model().add(
    {},
    drum([0.36, 0.3, 3.8], [0, -0.6, 0], 6),
    ball(0.33, [0, 3.2, 0]),
  );
  for (const [side, y] of [
    [-1, 1.1],
    [1, 1.6],
  ]) {
    model.add(
      {},
      box([0.8, 0.34, 0.34], [side * 0.5, y, 0]),
      drum([0.23, 0.18, 1.2], [side * 0.85, y, 0], 6),
    );
  }
  return model.finish();
}

function tent(): BufferGeometry {
  return new Model()
    .add({ colour: 0xeadfc4 }, drum([1.8, 1.6, 2], [0, -0.6, 0]))
    .add({}, drum([2, 0, 1.6], [0, 1.4, 0]), box([0.7, 0.35, 0.04], [0.35, 3.3, 0]))
    .add({ colour: 0x2c241e }, box([1, 1.3, 0.3], [0, 0, 1.5], 0.4))
    .add(BARK, drum([0.04, 0.04, 0.9], [0, 2.8, 0], 4))
    .finish();
}

function banner(): BufferGeometry {
  return new Model()
    .add(BARK, drum([0.09, 0.06, 5.2], [0, -0.6, 0], 5), box([1.4, 0.08, 0.08], [0, 4.2, 0.08]))
    .add({ glow: 0.15 }, box([1.1, 2.1, 0.05], [0, 2.1, 0.1]))
    .add(
      { colour: 0xf0b83c },
      drum([0.14, 0, 0.4], [0, 4.6, 0], 4),
      box([0.45, 0.45, 0.09], [0, 3.1, 0.1]),
    )
    .finish();
}

function torch(): BufferGeometry {
  return new Model()
    .add(BARK, drum([0.11, 0.07, 2.6], [0, -0.6, 0], 5))
    .add({ colour: 0x33363f }, drum([0.1, 0.32, 0.3], [0, 1.9, 0], 6))
    .add({ glow: 1.5 }, drum([0.24, 0, 0.6], [0, 2.2, 0], 5))
    .finish();
}

function ruin(): BufferGeometry {
  const fallen = drum([0.36, 0.36, 1.6], [0, 0, 0])
    .rotateZ(1.5)
    .rotateY(0.6)
    .translate(0.9, 0.25, 1);
  return new Model()
    .add({}, box([3.6, 0.9, 1.2], [0, -0.65, 0]), fallen, box([1.7, 0.4, 0.95], [-0.85, 3.2, 0]))
    .add({}, drum([0.42, 0.34, 3], [-1.2, 0.2, 0]), drum([0.42, 0.38, 1.5], [1.2, 0.2, 0]))
    .finish();
}

const leaves = (theme: Theme) => theme.leaves;

export const SCENERY: ReadonlyMap<string, Scenery> = new Map<string, Scenery>([
  ["tree", { model: tree, paint: leaves }],
  ["pine", { model: pine, paint: leaves }],
  ["dead_tree", { model: deadTree, paint: leaves }],
  ["rock", { model: rock, paint: (theme) => theme.rock }],
  ["bush", { model: bush, paint: leaves }],
  ["cactus", { model: cactus, paint: () => [0x3f7c48, 0x6a9a4c] }],
  ["tent", { model: tent, paint: () => [0x7a4034, 0x9a6a44] }],
  ["banner", { model: banner, paint: () => [0x2f66b8, 0x2f66b8] }],
  ["torch", { model: torch, paint: () => [0xff9020, 0xffb030], flameM: 2.4 }],
  ["ruin", { model: ruin, paint: ({ masonry }) => [masonry, masonry] }],
]);
