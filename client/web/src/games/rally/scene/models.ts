// The car, its wheels, a crate and a flag. A car's origin is the centre of its chassis.
import type { BufferGeometry } from "three";
import { ball, box, drum, Model } from "../../../engine/render/models/model";

const DARK = 0x23262b;
const STEEL = 0xc9ced4;

function bothSides(shape: (side: number) => BufferGeometry): BufferGeometry[] {
  return [shape(1), shape(-1)];
}

export function carModel(): BufferGeometry {
  return new Model()
    .add(
      { colour: DARK },
      box([1.5, 0.22, 3.8], [0, -0.46, 0]),
      box([1.7, 0.2, 0.2], [0, -0.36, 1.84]),
      box([1.7, 0.2, 0.2], [0, -0.36, -1.84]),
    )
    .add(
      {},
      box([1.72, 0.5, 3.7], [0, -0.26, 0], 0.93),
      box([1.14, 0.06, 1.36], [0, 0.72, -0.28]),
      box([1.8, 0.06, 0.42], [0, 0.62, -1.72]),
      ...[1.35, -1.35].map((z) => box([2.1, 0.16, 1.1], [0, -0.02, z], 0.85)),
    )
    .add({ colour: 0x1b2c3c }, box([1.5, 0.48, 1.9], [0, 0.24, -0.26], 0.72))
    .add(
      { colour: 0xf4f1e8 },
      box([0.34, 0.02, 1], [0, 0.24, 1.2]),
      box([0.34, 0.02, 1.36], [0, 0.78, -0.28]),
    )
    .add(
      { colour: DARK },
      ...bothSides((side) => box([0.08, 0.4, 0.2], [side * 0.55, 0.22, -1.66])),
    )
    .add(
      { colour: STEEL },
      ...bothSides((side) => box([0.14, 0.14, 0.2], [side * 0.35, -0.44, -1.92])),
    )
    .add(
      { colour: 0xfff2c0, glow: 1 },
      ...bothSides((side) => box([0.36, 0.16, 0.1], [side * 0.55, -0.04, 1.78])),
    )
    .add(
      { colour: 0xff2a1a, glow: 0.9 },
      ...bothSides((side) => box([0.42, 0.13, 0.1], [side * 0.54, -0.02, -1.78])),
    )
    .finish();
}

/** It turns about x. */
export function wheelModel(radiusM: number): BufferGeometry {
  const disc = (radius: number, widthM: number, sides: number) =>
    drum([radius, radius, widthM], [0, -widthM / 2, 0], sides).rotateZ(Math.PI / 2);
  return new Model()
    .add({ colour: 0x2a2a2c }, disc(radiusM, 0.38, 12))
    .add({ colour: STEEL }, disc(radiusM * 0.55, 0.42, 5))
    .finish();
}

export function crateModel(): BufferGeometry {
  return new Model()
    .add({ colour: 0xc89a58 }, box([1.04, 1.04, 1.04], [0, -0.52, 0]))
    .add({ colour: 0x8a6234 }, ...[-0.55, 0.41].map((y) => box([1.1, 0.14, 1.1], [0, y, 0])))
    .finish();
}

/** It stands on its origin, and its cloth takes the copy's colour. */
export function flagModel(): BufferGeometry {
  return new Model()
    .add({ colour: STEEL }, drum([0.09, 0.06, 4.6], [0, 0, 0], 6))
    .add({ colour: 0xffe9a0, glow: 0.6 }, ball(0.18, [0, 4.7, 0]))
    .add({ glow: 0.55 }, box([0.9, 1.4, 0.06], [0.5, 3.05, 0]))
    .add({ glow: 0.55, motion: () => 0.08 }, box([0.7, 1.24, 0.06], [1.28, 3.13, 0]))
    .add({ glow: 0.55, motion: () => -0.1 }, box([0.6, 1.04, 0.06], [1.9, 3.23, 0]))
    .finish();
}
