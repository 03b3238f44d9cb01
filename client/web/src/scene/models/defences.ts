// What players build and defend. Each origin is on the ground, with a footing below for slopes.
import type { BufferGeometry } from "three";
import { type StructureKind, Weapon } from "../../net/messages";
import { ball, barrel, box, drum, Model } from "./model";

const STONE = { colour: 0xd3ccbd };
const DARK_STONE = { colour: 0x8f8a80 };
const IRON = 0x3a3f4a;
const ROOF = { colour: 0x2f66b8 };
const FOOTING_M = 1.2;
const CORNERS = [
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
] as const;

/** The part that does not turn. It fills a cell of 2 m. */
export function structureBody({ weapon, heightM }: StructureKind): BufferGeometry {
  const model = new Model().add(DARK_STONE, box([2, FOOTING_M + 0.3, 2], [0, -FOOTING_M, 0]));
  if (weapon === Weapon.Unarmed) {
    const deck = heightM * 0.8;
    const merlons = CORNERS.map(([x, z]) =>
      box([0.56, heightM - deck, 0.56], [x * 0.62, deck, z * 0.62]),
    );
    return model
      .add(STONE, box([2, deck - 0.3, 2], [0, 0.3, 0], 0.95), ...merlons)
      .add({}, box([0.5, 0.06, 0.5], [0, deck, 0]))
      .finish();
  }
  const deck = Math.max(0.7, heightM - 0.45);
  if (weapon === Weapon.Cannon) {
    model.add(STONE, drum([1.08, 0.95, deck - 0.5], [0, 0.3, 0]));
    model.add({}, drum([1.08, 1.08, 0.2], [0, deck - 0.25, 0]));
    model.add(DARK_STONE, drum([0.85, 0.85, 0.1], [0, deck - 0.08, 0]));
  } else {
    model.add(STONE, box([1.6, deck - 0.5, 1.6], [0, 0.3, 0], 0.72));
    model.add(DARK_STONE, box([1.35, 0.26, 1.35], [0, deck - 0.26, 0], 1.22));
  }
  return model.finish();
}

/** Null for a kind without a weapon. */
export function structureTurret({ weapon, heightM }: StructureKind): BufferGeometry | null {
  const deck = Math.max(0.7, heightM - 0.45);
  switch (weapon) {
    case Weapon.Unarmed:
      return null;
    case Weapon.Cannon:
      return new Model()
        .add({}, ball(0.72, [0, deck + 0.2, -0.1], 1))
        .add({ colour: IRON, motion: () => -0.4 }, barrel([0.3, 1.7], [0, deck + 0.3, 0], 0.6))
        .add(
          { colour: 0xd9a441, motion: () => -0.4 },
          barrel([0.37, 0.22], [0, deck + 1.12, 1.2], 0.6),
        )
        .finish();
    default:
      return new Model()
        .add({}, box([1.1, 0.65, 1.2], [0, deck + 0.08, -0.1], 0.75))
        .add(
          { colour: IRON },
          drum([0.4, 0.4, 0.1], [0, deck, 0]),
          box([0.6, 0.35, 0.3], [0, deck + 0.15, -0.75]),
        )
        .add(
          { colour: IRON, motion: () => -0.2 },
          ...[-0.19, 0.19].map((x) => barrel([0.09, 1.15], [x, heightM, 0.3])),
        )
        .finish();
  }
}

/** Fits a radius of 4 m. Its flag flutters with the motion. */
export function keep(): BufferGeometry {
  const model = new Model()
    .add(DARK_STONE, drum([4, 3.8, 2.3], [0, -2, 0], 12))
    .add(STONE, box([4.2, 2.8, 4.2], [0, 0.3, 0]), box([2.7, 3.4, 2.7], [0, 3, 0], 0.92))
    .add(DARK_STONE, box([2.7, 0.5, 2.7], [0, 6.2, 0], 1.15))
    .add(ROOF, drum([2.1, 0, 2.3], [0, 6.7, 0], 4))
    .add({ colour: IRON }, drum([0.06, 0.05, 2.4], [0, 8.6, 0], 4))
    .add({ glow: 0.4, motion: (y) => (y - 10.4) * 0.5 }, box([1.6, 0.9, 0.06], [0.8, 10, 0]));
  CORNERS.forEach(([x, z], side) => {
    const turned = (shape: BufferGeometry) => shape.rotateY((side * Math.PI) / 2);
    const merlons = [-0.9, 0, 0.9].map((along) =>
      turned(box([0.5, 0.45, 0.35], [along, 3.1, 1.93])),
    );
    model
      .add(STONE, drum([0.9, 0.78, 4], [x * 2.05, 0.3, z * 2.05]), ...merlons)
      .add(ROOF, drum([1.08, 0, 1.8], [x * 2.05, 4.3, z * 2.05]))
      .add({ colour: 0x54381f }, turned(box([1.2, 1.8, 0.2], [0, 0.3, 2.06], 0.8)))
      .add({ glow: 1 }, turned(box([0.4, 0.8, 0.2], [0, 4.7, 1.22])));
  });
  return model.finish();
}

/** Where the enemy enters: a ring of stones, of radius 4 m, with gaps to walk through. */
export function spawnRing(): BufferGeometry {
  const model = new Model().add(
    { glow: 1 },
    drum([0.8, 0, 1.5], [0, 5, 0], 4),
    drum([0, 0.8, 1.5], [0, 3.5, 0], 4),
  );
  for (let i = 0; i < 6; i++) {
    const around = (shape: BufferGeometry) =>
      shape
        .rotateX(-0.14)
        .translate(0, 0, 4)
        .rotateY((i * Math.PI) / 3);
    model
      .add({ colour: 0x3b3440 }, around(box([0.9, 4.6, 0.7], [0, -1.5, 0], 0.5)))
      .add({ glow: 1 }, around(drum([0.3, 0, 0.8], [0, 3.1, 0], 4)));
  }
  return model.finish();
}
