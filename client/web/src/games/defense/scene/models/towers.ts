// What players build. Each fills a cell of 2 m, with its origin on the ground and a footing below
// for slopes. An upgrade has more or larger weapons, gilding, and a gold stud for each level.
import { type StructureKind, Targets, Weapon } from "redoubt-client/defense";
import type { BufferGeometry } from "three";
import {
  ball,
  barrel,
  box,
  CORNERS,
  drum,
  Model,
  onEachSide,
} from "../../../../engine/render/models/model";
import { AURA } from "../palette";

const STONE = { colour: 0xd3ccbd };
const DARK_STONE = { colour: 0x8f8a80 };
const IRON = { colour: 0x3a3f4a };
const STEEL = { colour: 0xb8c0cc };
const GOLD = { colour: 0xf0b83c, glow: 0.25 };
const OWNER = {};
const FOOTING_M = 1.2;
/** Levels past this look like it, but for their studs. */
const TOP_TIER = 2;

const recoiling = (finish: { colour: number }, m: number) => ({ ...finish, motion: () => -m });

/** `count` places across, `gapM` apart. */
function abreast(count: number, gapM: number): number[] {
  return Array.from({ length: count }, (_, i) => (i - (count - 1) / 2) * gapM);
}

function gun(tier: number): Model {
  const xs = abreast(2 + tier, 0.34 - tier * 0.05);
  const model = new Model()
    .add(OWNER, box([1.1, 0.65, 1.2], [0, 0.08, -0.1], 0.75))
    .add(IRON, drum([0.4, 0.4, 0.1], [0, 0, 0]), box([0.6, 0.35, 0.3], [0, 0.15, -0.75]))
    .add(recoiling(IRON, 0.2), ...xs.map((x) => barrel([0.09, 1.1], [x, 0.42, 0.3])));
  if (tier > 0)
    model.add(STEEL, ...abreast(2, 1.2).map((x) => box([0.26, 0.4, 0.7], [x, 0.12, -0.1])));
  if (tier > 1) model.add(GOLD, box([0.3, 0.1, 0.85], [0, 0.72, -0.1]));
  return model;
}

function cannon(tier: number): Model {
  const bore = tier === 1 ? 0.36 : 0.28;
  const model = new Model().add(OWNER, ball(0.72, [0, 0.2, -0.1], 1));
  for (const x of abreast(tier > 1 ? 2 : 1, 0.62)) {
    model.add(recoiling(IRON, 0.4), barrel([bore, 1.6], [x, 0.3, 0], 0.6));
    model.add(
      recoiling(tier > 0 ? GOLD : STEEL, 0.4),
      barrel([bore + 0.07, 0.22], [x, 1.06, 1.11], 0.6),
    );
  }
  return model;
}

/** Two long rails, with a coil of light round them for each level. */
function lance(tier: number): Model {
  const light = { colour: 0xb48cff, glow: 1.2, motion: () => -0.45 };
  const rails = abreast(2, 0.24).map((x) => box([0.09, 0.2, 2.2], [x, 0.42, 1.1]));
  const coils = abreast(1 + tier, 0.4).map((z) => barrel([0.27, 0.13], [0, 0.52, 1.05 + z]));
  const fins = abreast(2, 0.9).map((x) => box([0.08, 0.6 + tier * 0.2, 0.8], [x, 0.25, -0.5], 0.4));
  return new Model()
    .add(IRON, drum([0.45, 0.3, 0.25], [0, 0, 0]))
    .add(OWNER, box([0.75, 0.6, 1.4], [0, 0.22, -0.25], 0.7))
    .add(tier > 1 ? GOLD : OWNER, ...fins)
    .add(recoiling(STEEL, 0.45), ...rails)
    .add(light, barrel([0.05, 1.8], [0, 0.52, 0.2]), ...coils);
}

/** Racks of tubes that point at the sky, and a dish. */
function flak(tier: number): Model {
  const raised = (shape: BufferGeometry) => shape.rotateX(-0.95).translate(0, 0.5, 0);
  const dish = drum([0.05, 0.36, 0.16], [0, 0, 0]).rotateX(0.9).translate(0, 1, -0.45);
  const model = new Model()
    .add(IRON, drum([0.5, 0.3, 0.6], [0, 0, 0]), drum([0.05, 0.05, 0.7], [0, 0.3, -0.45], 4))
    .add(tier > 1 ? GOLD : STEEL, dish);
  for (const x of abreast(2, 1.05)) {
    const heightM = 0.36 + tier * 0.2;
    model.add(OWNER, raised(box([0.46, heightM, 0.95], [x, -heightM / 2, 0])));
    for (const y of abreast(1 + tier, 0.24)) {
      model.add(recoiling(IRON, 0.12), raised(barrel([0.08, 1], [x, y, 0.4])));
      model.add(recoiling(STEEL, 0.12), raised(barrel([0.115, 0.2], [x, y, 1.3])));
    }
  }
  return model;
}

/** Copper tanks, and flared nozzles with a pilot light. */
function flame(tier: number): Model {
  const model = new Model().add(OWNER, drum([0.62, 0.45, 0.6], [0, 0, 0.1], 6));
  for (const x of abreast(2 + Math.min(1, tier), 0.5)) {
    const heightM = 0.8 + tier * 0.12;
    model.add({ colour: 0xc8622c }, drum([0.26, 0.26, heightM], [x, 0.05, -0.58]));
    model.add(tier > 1 ? GOLD : IRON, drum([0.26, 0.08, 0.18], [x, 0.05 + heightM, -0.58]));
  }
  for (const x of abreast(1 + tier, 0.4)) {
    model.add(
      IRON,
      drum([0.1, 0.23, 0.8], [0, 0, 0], 6)
        .rotateX(Math.PI / 2)
        .translate(x, 0.35, 0.45),
    );
    model.add({ colour: 0xffa020, glow: 1.5 }, ball(0.17, [x, 0.35, 1.27]));
  }
  return model;
}

/** A floating crystal, with shards in orbit. */
function frost(tier: number): Model {
  const crystal = (radiusM: number, y: number, z: number) => [
    drum([0, radiusM, radiusM * 1.4], [0, y, z], 5),
    drum([radiusM, 0, radiusM * 2.8], [0, y + radiusM * 1.4, z], 5),
  ];
  const count = 3 * tier;
  const shards = Array.from({ length: count }, (_, i) =>
    crystal(0.16, 0.6, 0.8).map((shape) => shape.rotateY((i * 2 * Math.PI) / count)),
  );
  return new Model()
    .add(OWNER, drum([0.5, 0.75, 0.3], [0, 0, 0], 6))
    .add({ colour: 0x8fdcff, glow: 0.55 }, ...crystal(0.42, 0.3, 0), ...shards.flat());
}

/** A lamp on a mast, with mirrors that turn round it. */
function beacon(tier: number): Model {
  const count = 3 + tier;
  const around = (shape: () => BufferGeometry) =>
    Array.from({ length: count }, (_, i) => shape().rotateY((i * 2 * Math.PI) / count));
  return new Model()
    .add(OWNER, drum([0.7, 0.25, 0.55], [0, 0, 0], 6))
    .add(IRON, drum([0.1, 0.1, 0.6], [0, 0.5, 0], 5))
    .add(IRON, ...around(() => barrel([0.04, 0.85], [0, 0.6, 0], 0.4)))
    .add(tier > 1 ? GOLD : STEEL, ...around(() => box([0.42, 0.7, 0.06], [0, 0.9, 0.8], 0.5)))
    .add({ colour: AURA, glow: 0.9 }, ball(0.42 + tier * 0.05, [0, 1.45, 0], 1));
}

const TOWERS = {
  gun: { sides: 4, turret: gun },
  cannon: { sides: 8, turret: cannon },
  lance: { sides: 3, turret: lance },
  flak: { sides: 4, turret: flak },
  flame: { sides: 6, turret: flame },
  frost: { sides: 6, turret: frost },
  beacon: { sides: 8, turret: beacon },
};

export type Design = keyof typeof TOWERS | "wall";

/** The kind's model or, if this client does not know that, one that suits its weapon. */
export function designOf({ model, weapon, targets, aura }: StructureKind): Design {
  if (model === "wall" || Object.hasOwn(TOWERS, model)) return model as Design;
  switch (weapon) {
    case Weapon.Unarmed:
      return aura ? "beacon" : "wall";
    case Weapon.Cannon:
      return "cannon";
    case Weapon.Flame:
      return "flame";
    case Weapon.Frost:
      return "frost";
    default:
      return targets === Targets.Air ? "flak" : "gun";
  }
}

function wall(model: Model, heightM: number): void {
  const deck = Math.max(0.4, heightM * 0.8);
  const merlons = CORNERS.map(([x, z]) =>
    box([0.56, heightM * 0.2, 0.56], [x * 0.62, deck, z * 0.62]),
  );
  model
    .add(STONE, box([2, deck - 0.3, 2], [0, 0.3, 0], 0.95), ...merlons)
    .add(OWNER, box([0.5, 0.06, 0.5], [0, deck, 0]));
}

function tower(model: Model, design: keyof typeof TOWERS, heightM: number, tier: number): void {
  const { sides, turret } = TOWERS[design];
  const deck = Math.max(0.8, heightM - 0.45);
  const radiusM = sides > 4 ? 1 : 1.15;
  model
    .add(STONE, drum([radiusM, radiusM * 0.75, deck - 0.5], [0, 0.3, 0], sides))
    .add(
      tier > 0 ? GOLD : DARK_STONE,
      drum([radiusM * 0.8, radiusM, 0.2], [0, deck - 0.3, 0], sides),
    )
    .add(
      tier > 1 ? IRON : DARK_STONE,
      drum([radiusM, radiusM * 0.95, 0.1], [0, deck - 0.1, 0], sides),
    )
    .mount(turret(tier), deck, 1 + tier * 0.1);
  if (tier < TOP_TIER) return;
  for (const [x, z] of CORNERS) {
    model.add(OWNER, box([0.42, deck * 0.6, 0.42], [x * 0.78, 0.3, z * 0.78], 0.7));
    model.add(GOLD, drum([0.24, 0, 0.4], [x * 0.78, 0.3 + deck * 0.6, z * 0.78], 4));
  }
}

export function structureModel(kind: StructureKind): BufferGeometry {
  const design = designOf(kind);
  const model = new Model().add(DARK_STONE, box([2, FOOTING_M + 0.3, 2], [0, -FOOTING_M, 0]));
  if (design === "wall") wall(model, kind.heightM);
  else tower(model, design, kind.heightM, Math.min(TOP_TIER, kind.level));
  for (const x of abreast(kind.level, 0.36)) {
    model.add({ ...GOLD, glow: 0.7 }, ...onEachSide(() => ball(0.16, [x, 0.5, 0.95])));
  }
  return model.finish();
}
