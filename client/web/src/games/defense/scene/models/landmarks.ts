// The base and the spawns. Each origin is on the ground, with a footing below for slopes.
import type { BufferGeometry } from "three";
import { box, CORNERS, drum, Model } from "../../../../engine/render/models/model";

const STONE = { colour: 0xd3ccbd };
const DARK_STONE = { colour: 0x8f8a80 };
const IRON = 0x3a3f4a;
const ROOF = { colour: 0x2f66b8 };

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
