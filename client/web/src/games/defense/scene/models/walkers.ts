// The enemies on foot. Each origin is at its feet.
import type { EnemyKind } from "redoubt-client/defense";
import { type BufferGeometry, PlaneGeometry } from "three";
import { box, drum, Model, resized } from "../../../../engine/render/models/model";
import { ENEMY } from "../palette";
import type { WalkStyle } from "../walker_batch";

const IRON = { colour: 0x33363f };
const HELMET = { colour: 0x5c6270 };
const BONE = { colour: 0xeadfc4 };
const STRIPE = { colour: 0xffc23a, glow: 0.8 };

export interface Walker extends WalkStyle {
  readonly heightM: number;
  /** Set if the rules give it a size or a colour. `heightM` and the models include it. */
  readonly ownSize?: number;
  readonly model: () => BufferGeometry;
  /** For when it is a few pixels tall. */
  readonly distant: () => BufferGeometry;
}

function soldier(): BufferGeometry {
  const model = new Model();
  for (const side of [-1, 1]) {
    const stride = (y: number) => side * (0.8 - y) * 0.55;
    const swing = (y: number) => side * (y - 1.35) * 0.45;
    model.add({ ...IRON, motion: stride }, box([0.2, 0.8, 0.22], [side * 0.14, 0, 0]));
    model.add({ motion: swing }, box([0.15, 0.58, 0.18], [side * 0.37, 0.78, 0], 1.4));
  }
  return model
    .add({}, box([0.46, 0.66, 0.3], [0, 0.72, 0], 1.25))
    .add({ colour: 0xe0b08a }, box([0.26, 0.24, 0.26], [0, 1.36, 0.02]))
    .add(HELMET, drum([0.24, 0.1, 0.24], [0, 1.56, 0], 5))
    .add(
      { colour: 0xc9d0d8 },
      drum([0.045, 0.01, 1.5], [0, 0, 0], 3).rotateX(0.45).translate(0.42, 0.65, 0),
    )
    .finish();
}

function distantSoldier(): BufferGeometry {
  return new Model()
    .add({}, drum([0.25, 0.42, 1.4], [0, 0, 0], 4))
    .add(HELMET, drum([0.24, 0, 0.4], [0, 1.4, 0], 4))
    .finish();
}

function carapace(sides: number): BufferGeometry {
  return drum([0.32, 0.14, 0.3], [0, 0.22, -0.06], sides).scale(1, 1, 1.35);
}

/** A beetle. */
function swarm(): BufferGeometry {
  const model = new Model();
  for (const side of [-1, 1]) {
    for (const pair of [-1, 0, 1]) {
      const scuttle = (y: number) => side * (pair === 0 ? 1 : -1) * (0.35 - y) * 0.45;
      const leg = drum([0.015, 0.06, 0.45], [0, 0, 0], 3).rotateZ(side * 0.7);
      model.add({ ...IRON, motion: scuttle }, leg.translate(side * 0.48, 0, pair * 0.25));
    }
    const jaw = drum([0.05, 0, 0.3], [0, 0, 0], 3)
      .rotateX(1.4)
      .rotateY(side * -0.3);
    model.add(BONE, jaw.translate(side * 0.11, 0.27, 0.5));
  }
  return model
    .add({}, carapace(6))
    .add(IRON, box([0.3, 0.2, 0.24], [0, 0.2, 0.4], 0.7))
    .add(STRIPE, box([0.07, 0.03, 0.26], [0, 0.51, -0.08]))
    .finish();
}

/** It keeps the dark head and the glowing stripe, which set the tone of a crowd from any distance. */
function distantSwarm(): BufferGeometry {
  const plate = (width: number, length: number) =>
    new PlaneGeometry(width, length).rotateX(-Math.PI / 2);
  return new Model()
    .add({}, carapace(4).scale(1.2, 1, 1.1))
    .add(IRON, plate(0.75, 0.9).rotateX(-0.1).translate(0, 0.24, 0.12))
    .add(STRIPE, plate(0.08, 0.26).rotateX(0.01).translate(0, 0.54, -0.08))
    .finish();
}

/** A hound, at a gallop. */
function runner(): BufferGeometry {
  const model = new Model();
  for (const side of [-1, 1]) {
    for (const end of [-1, 1]) {
      const gallop = (y: number) => (end + side * 0.25) * (0.65 - y) * 0.6;
      model.add(
        { ...IRON, motion: gallop },
        box([0.09, 0.62, 0.1], [side * 0.15, 0, end * 0.34], 1.7),
      );
    }
    model.add(IRON, drum([0.07, 0, 0.24], [side * 0.1, 1.1, 0.5], 3));
  }
  return model
    .add(
      {},
      box([0.34, 0.3, 0.7], [0, 0.56, -0.15], 0.85),
      box([0.46, 0.48, 0.42], [0, 0.5, 0.26], 0.8),
    )
    .add({}, box([0.28, 0.26, 0.32], [0, 0.86, 0.58]))
    .add(BONE, box([0.16, 0.14, 0.26], [0, 0.86, 0.84]))
    .add(IRON, drum([0.08, 0, 0.6], [0, 0, 0], 3).rotateX(-1.15).translate(0, 0.78, -0.46))
    .finish();
}

const SOLDIER: Walker = {
  colour: ENEMY,
  stridesPerS: 1.7,
  bobM: 0.08,
  heightM: 1.7,
  model: soldier,
  distant: distantSoldier,
};

const WALKERS = new Map<string, Walker>([
  [
    "swarm",
    {
      colour: 0xb0164a,
      stridesPerS: 5,
      bobM: 0.03,
      heightM: 0.6,
      model: swarm,
      distant: distantSwarm,
    },
  ],
  [
    "runner",
    {
      colour: 0xf2561a,
      stridesPerS: 3.2,
      bobM: 0.2,
      heightM: 1.2,
      model: runner,
      distant: () => new Model().add({}, box([0.4, 0.8, 1.3], [0, 0.2, 0.1], 0.8)).finish(),
    },
  ],
]);

export function walkerOf(kind: EnemyKind | undefined): Walker {
  const plain = WALKERS.get(kind?.model ?? "") ?? SOLDIER;
  if (!kind || (kind.size === 1 && kind.colour === null)) return plain;
  const { size, colour } = kind;
  return {
    colour: colour ?? plain.colour,
    stridesPerS: plain.stridesPerS / Math.sqrt(size),
    bobM: plain.bobM * size,
    heightM: plain.heightM * size,
    ownSize: size,
    model: () => resized(plain.model(), size),
    distant: () => resized(plain.distant(), size),
  };
}
