// The rigid bodies that are not enemies. Each origin is at its centre.
import type { BufferGeometry } from "three";
import { ball, box, Model } from "../../../../engine/render/models/model";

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
