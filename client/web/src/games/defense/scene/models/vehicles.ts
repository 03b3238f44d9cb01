// The enemies that are rigid bodies. Each origin is at its centre.
import { type EnemyKind, Gait } from "redoubt-client/defense";
import type { BufferGeometry } from "three";
import { ball, barrel, box, drum, Model, resized } from "../../../../engine/render/models/model";
import { ENEMY } from "../palette";

const IRON = { colour: 0x33363f };
/** Pale, so that a tank stands out in a crowd of red. */
const ARMOUR = { colour: 0xa9b2bd };
const LAMP = { colour: 0xffe9a8, glow: 1 };
const FURNACE = { colour: 0xff7a1a, glow: 1.2 };
const RECOILING = { ...IRON, motion: () => -0.3 };
const SIDES = [-1, 1];
/** Of the body that the server gives a vehicle. */
const HALF_HEIGHT_M = 0.55;
const BOSS_SCALE = 2;

export interface Vehicle {
  readonly model: () => BufferGeometry;
  /** How large it is drawn, beside a tank. */
  readonly size: number;
  /** How far above its centre its health bar is. */
  readonly barM: number;
  readonly colour: number;
  /** What turns on it is then a rotor, not a turret. */
  readonly flies: boolean;
}

/** Its tracks stay on the ground, since the server's body keeps its size. */
function resizedOnTracks(model: BufferGeometry, size: number): BufferGeometry {
  return resized(model.translate(0, HALF_HEIGHT_M, 0), size).translate(0, -HALF_HEIGHT_M, 0);
}

function hull(armour: { colour: number }): Model {
  const model = new Model();
  for (const side of SIDES) {
    const track = box([0.42, 0.5, 2.6], [0, -0.5, 0], 0.82).rotateX(Math.PI);
    model.add({ colour: 0x24252a }, track.translate(side * 0.69, -HALF_HEIGHT_M, 0));
    model.add(armour, box([0.46, 0.1, 2.4], [side * 0.68, -0.05, 0]));
    model.add(LAMP, box([0.16, 0.12, 0.1], [side * 0.42, -0.05, 1.12]));
  }
  return model
    .add(armour, box([1.3, 0.55, 2.4], [0, -0.35, 0], 0.85))
    .add(IRON, box([0.8, 0.08, 0.4], [0, 0.2, -0.8]));
}

function tank(): BufferGeometry {
  const turret = new Model()
    .add({}, drum([0.66, 0.48, 0.42], [0, 0, 0], 6))
    .add(IRON, drum([0.26, 0.22, 0.1], [0.08, 0.42, -0.1], 6))
    .add(RECOILING, barrel([0.09, 1.3], [0, 0.23, 0.4]), barrel([0.13, 0.25], [0, 0.23, 1.55]));
  return hull(ARMOUR).mount(turret, 0.2).finish();
}

/** A fortress on tracks, with a ram, horns and furnaces. */
function boss(): BufferGeometry {
  const gold = { colour: 0xe0a838 };
  const model = hull({ colour: 0x4a4452 });
  const turret = new Model()
    .add({}, drum([0.74, 0.6, 0.5], [0, 0, 0], 6), drum([0.42, 0.3, 0.34], [0, 0.56, -0.08], 6))
    .add(gold, drum([0.64, 0.6, 0.07], [0, 0.5, 0], 6))
    .add(FURNACE, box([0.4, 0.08, 0.1], [0, 0.7, 0.24]));
  for (const side of SIDES) {
    const horn = drum([0.12, 0, 0.75], [0, 0, 0], 4).rotateZ(side * -0.55);
    turret.add({ colour: 0xeadfc4 }, horn.translate(side * 0.28, 0.76, -0.08));
    turret.add(RECOILING, barrel([0.11, 1.2], [side * 0.22, 0.26, 0.4]));
    turret.add({ ...RECOILING, ...gold }, barrel([0.15, 0.2], [side * 0.22, 0.26, 1.5]));
    model.add({}, box([0.1, 0.36, 1.9], [side * 0.93, -0.32, 0]));
    model.add(IRON, drum([0.13, 0.16, 0.8], [side * 0.55, 0, -1], 6));
    model.add(FURNACE, drum([0.12, 0.1, 0.06], [side * 0.55, 0.8, -1], 6));
  }
  const teeth = [-0.7, -0.35, 0, 0.35, 0.7].map((x) =>
    drum([0.17, 0, 0.6], [0, 0, 0], 4).rotateX(1.7).translate(x, -0.25, 1.2),
  );
  model.add(ARMOUR, ...teeth).mount(turret, 0.2);
  return resizedOnTracks(model.finish(), BOSS_SCALE);
}

/** A gyrocopter. */
function flyer(): BufferGeometry {
  const blades = [0, 1, 2].map((i) =>
    box([0.2, 0.04, 1.7], [0, 0.25, 0.85]).rotateY((i * 2 * Math.PI) / 3),
  );
  const rotor = new Model().add(ARMOUR, ...blades).add(IRON, drum([0.14, 0.1, 0.36], [0, 0, 0], 5));
  const boom = drum([0.26, 0.08, 1.4], [0, 0, 0], 5).rotateX(-1.5).translate(0, 0.05, -0.6);
  return new Model()
    .add({}, ball(0.55, [0, 0, 0.1], 1).scale(0.95, 0.85, 1.7), boom)
    .add({ colour: 0xffd257, glow: 0.6 }, ball(0.32, [0, 0.14, 0.78]))
    .add(ARMOUR, box([2, 0.08, 0.5], [0, -0.15, 0.1]), box([0.9, 0.05, 0.3], [0, 0.14, -1.8]))
    .add({}, box([0.07, 0.6, 0.42], [0, 0.1, -1.9], 0.6))
    .add(IRON, ...SIDES.map((side) => barrel([0.14, 0.85], [side * 0.85, -0.28, -0.25])))
    .mount(rotor, 0.4)
    .finish();
}

const TANK: Vehicle = { model: tank, size: 1, barM: 1.4, colour: ENEMY, flies: false };
const FLYER: Vehicle = { ...TANK, model: flyer, flies: true };
const VEHICLES = new Map<string, Vehicle>([
  ["tank", TANK],
  ["flyer", FLYER],
  ["boss", { ...TANK, model: boss, size: BOSS_SCALE, barM: 4 }],
]);

export function vehicleOf(kind: EnemyKind | undefined): Vehicle {
  const plain = VEHICLES.get(kind?.model ?? "") ?? (kind?.gait === Gait.Flyer ? FLYER : TANK);
  if (!kind || (kind.size === 1 && kind.colour === null)) return plain;
  const { size, colour } = kind;
  const { flies, barM } = plain;
  return {
    model: () => (flies ? resized : resizedOnTracks)(plain.model(), size),
    size: plain.size * size,
    barM: flies ? barM * size : (barM + HALF_HEIGHT_M) * size - HALF_HEIGHT_M,
    colour: colour ?? plain.colour,
    flies,
  };
}
