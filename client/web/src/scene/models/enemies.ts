// The enemy, and the other rigid bodies. A soldier's origin is at its feet, a body's at its centre.
import type { BufferGeometry } from "three";
import { ball, barrel, box, drum, Model } from "./model";

const IRON = 0x33363f;
const STEEL = 0xc9d0d8;
/** Pale, so that a tank stands out in a crowd of red. */
const ARMOUR = 0xa9b2bd;
const CHAR = 0x37312e;

export function soldier(): BufferGeometry {
  const model = new Model();
  for (const side of [-1, 1]) {
    const stride = (y: number) => side * (0.8 - y) * 0.55;
    const swing = (y: number) => side * (y - 1.35) * 0.45;
    model.add({ colour: IRON, motion: stride }, box([0.2, 0.8, 0.22], [side * 0.14, 0, 0]));
    model.add({ motion: swing }, box([0.15, 0.58, 0.18], [side * 0.37, 0.78, 0], 1.4));
  }
  return model
    .add({}, box([0.46, 0.66, 0.3], [0, 0.72, 0], 1.25))
    .add({ colour: 0xe0b08a }, box([0.26, 0.24, 0.26], [0, 1.36, 0.02]))
    .add({ colour: 0x4d525e }, drum([0.24, 0.1, 0.24], [0, 1.56, 0], 5))
    .add(
      { colour: STEEL },
      drum([0.045, 0.01, 1.5], [0, 0, 0], 3).rotateX(0.45).translate(0.42, 0.65, 0),
    )
    .finish();
}

/** For a soldier a few pixels tall. */
export function distantSoldier(): BufferGeometry {
  return new Model()
    .add({}, drum([0.25, 0.42, 1.4], [0, 0, 0], 4))
    .add({ colour: 0x4d525e }, drum([0.3, 0, 0.4], [0, 1.4, 0], 4))
    .finish();
}

function hull(model: Model, armour: { colour?: number }): Model {
  for (const side of [-1, 1]) {
    const track = box([0.42, 0.5, 2.6], [0, -0.5, 0], 0.82).rotateX(Math.PI);
    model.add({ colour: 0x24252a }, track.translate(side * 0.69, -0.55, 0));
    model.add(armour, box([0.46, 0.1, 2.4], [side * 0.68, -0.05, 0]));
  }
  return model
    .add(armour, box([1.3, 0.55, 2.4], [0, -0.35, 0], 0.85))
    .add({ colour: IRON }, box([0.8, 0.08, 0.4], [0, 0.2, -0.8]));
}

export function tankHull(): BufferGeometry {
  return hull(new Model(), { colour: ARMOUR })
    .add(
      { colour: 0xffe9a8, glow: 1 },
      ...[-0.42, 0.42].map((x) => box([0.16, 0.12, 0.1], [x, -0.05, 1.12])),
    )
    .finish();
}

export function tankTurret(): BufferGeometry {
  const recoil = () => -0.3;
  return new Model()
    .add({}, drum([0.66, 0.48, 0.42], [0, 0.2, 0], 6))
    .add({ colour: IRON }, drum([0.26, 0.22, 0.1], [0.08, 0.62, -0.1], 6))
    .add(
      { colour: IRON, motion: recoil },
      barrel([0.09, 1.3], [0, 0.43, 0.4]),
      barrel([0.13, 0.25], [0, 0.43, 1.55]),
    )
    .finish();
}

export function wreck(): BufferGeometry {
  return hull(new Model(), { colour: CHAR })
    .add({ colour: 0x4a3a30 }, drum([0.62, 0.46, 0.4], [0.15, 0.12, -0.1], 6).rotateZ(0.22))
    .add({ colour: CHAR }, barrel([0.09, 1.1], [0, 0.42, 0.3], -0.2).rotateY(0.5))
    .add({ colour: 0xff6a1a, glow: 1 }, box([0.4, 0.08, 0.3], [-0.1, 0.24, -0.78]))
    .finish();
}

export function crate(): BufferGeometry {
  const bands = [-0.5, 0.38].map((y) => box([1, 0.12, 1], [0, y, 0]));
  const posts = [-0.44, 0.44].flatMap((x) =>
    [-0.44, 0.44].map((z) => box([0.12, 0.76, 0.12], [x, -0.38, z])),
  );
  return new Model()
    .add({ colour: 0xc79a5b }, box([0.9, 1.02, 0.9], [0, -0.51, 0]))
    .add({ colour: 0x7d5730 }, ...bands, ...posts)
    .finish();
}

export function boulder(): BufferGeometry {
  return new Model().add({ colour: 0x9a9ca3 }, ball(0.5, [0, 0, 0], 1)).finish();
}

export function shell(): BufferGeometry {
  return new Model().add({ colour: 0xffb347, glow: 1 }, ball(0.2, [0, 0, 0])).finish();
}
