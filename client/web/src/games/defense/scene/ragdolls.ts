// Walkers that the server throws, and corpses, which exist only in the client.
// One who dies in a blast flies from it; any other topples. Then each lies a while and sinks.
import type { Point } from "redoubt-client";
import type { EnemyKind } from "redoubt-client/defense";
import { Color, Euler, MathUtils, Matrix4, type Object3D, Vector3 } from "three";
import { Batch } from "../../../engine/render/batch";
import type { Terrain } from "../../../engine/render/terrain";
import { walkerOf } from "./models/walkers";
import { byKind } from "./scene_context";

const CAPACITY = 640;
const TOPPLE_PER_S = 7;
const TUMBLE_PER_S = 9;
const LIFE_S = 4.5;
const SINK_S = 1;
const GRAVITY_MPS2 = 18;
/** A lying walker's centre is this far above the floor. */
const LYING_M = 0.2;
/** A death is put down to a blast for this long after it. */
const BLAST_S = 0.15;

class Corpse {
  kind = 0;
  ageS = LIFE_S;
  /** Of the floor it stood on, above the height grid. */
  floorM = 0;
  spinPerS = 0;
  readonly centre = new Vector3();
  readonly velocity = new Vector3();
  readonly angles = new Euler(0, 0, 0, "YXZ");
}

export class Ragdolls {
  private readonly byKind;
  private readonly batches: readonly Batch[];
  private readonly corpses = Array.from({ length: CAPACITY }, () => new Corpse());
  private next = 0;
  private blasts: { at: Point; radiusM: number; untilS: number }[] = [];
  private clockS = 0;
  private readonly pose = new Matrix4();

  constructor(
    parent: Object3D,
    private readonly terrain: Terrain,
    kinds: readonly EnemyKind[],
  ) {
    this.byKind = byKind(kinds, walkerOf, ({ model, heightM, colour }) => ({
      batch: new Batch(parent, model().translate(0, -heightM / 2, 0)),
      colour: new Color(colour),
      heightM,
    }));
    this.batches = [...new Set(this.byKind.map(({ batch }) => batch))];
  }

  /** Shows a thrown walker in this frame. */
  thrown(kind: number, pose: Matrix4, flailing: number): void {
    const { batch, colour } = this.byKind[kind];
    batch.place(pose).paint(colour, flailing);
  }

  blast(at: Point, radiusM: number): void {
    this.blasts.push({ at, radiusM, untilS: this.clockS + BLAST_S });
  }

  die(kind: number, at: Point): void {
    const corpse = this.corpses[this.next];
    this.next = (this.next + 1) % CAPACITY;
    corpse.kind = kind;
    corpse.ageS = corpse.spinPerS = 0;
    corpse.floorM = at.y - this.terrain.groundAt(at.x, at.z);
    corpse.centre.set(at.x, at.y + this.byKind[kind].heightM / 2, at.z);
    corpse.velocity.set(0, 0, 0);
    corpse.angles.set(0, Math.random() * 2 * Math.PI, 0);
  }

  draw(stepS: number): void {
    for (const corpse of this.corpses) {
      if (corpse.ageS >= LIFE_S) continue;
      if (corpse.ageS === 0) this.fling(corpse);
      const airborne = this.move(corpse, stepS);
      const { batch, colour } = this.byKind[corpse.kind];
      this.pose.makeRotationFromEuler(corpse.angles).setPosition(corpse.centre);
      const flailing = airborne ? Math.sin(corpse.ageS * 20) : 0.4;
      batch.place(this.pose).paint(colour, flailing, 0, Math.min(0.75, corpse.ageS * 0.3));
    }
    for (const batch of this.batches) batch.flush();
    this.clockS += stepS;
    if (this.blasts.length > 0)
      this.blasts = this.blasts.filter(({ untilS }) => untilS > this.clockS);
  }

  private fling(corpse: Corpse): void {
    const { centre, velocity } = corpse;
    const blast = this.blasts.find(({ at, radiusM }) => centre.distanceTo(at) < radiusM + 1);
    if (!blast) return;
    const speedMps = (6 + blast.radiusM * 1.5) * MathUtils.randFloat(0.6, 1.15);
    velocity
      .subVectors(centre, blast.at)
      .setY(0)
      .divideScalar(blast.radiusM + 1);
    velocity.setY(1).setLength(speedMps);
    corpse.spinPerS = TUMBLE_PER_S * MathUtils.randFloat(0.5, 1.3);
  }

  /** Returns whether it is still in the air. */
  private move(corpse: Corpse, stepS: number): boolean {
    const { centre, velocity, angles } = corpse;
    corpse.ageS += stepS;
    velocity.y -= GRAVITY_MPS2 * stepS;
    centre.addScaledVector(velocity, stepS);
    const sunkM = Math.max(0, corpse.ageS - (LIFE_S - SINK_S)) * 0.6;
    const restM = this.terrain.groundAt(centre.x, centre.z) + corpse.floorM + LYING_M - sunkM;
    if (centre.y <= restM) {
      centre.y = restM;
      velocity.set(0, 0, 0);
      corpse.spinPerS = 0;
    }
    angles.x =
      corpse.spinPerS > 0
        ? angles.x + corpse.spinPerS * stepS
        : Math.min(Math.PI / 2, angles.x + TOPPLE_PER_S * stepS);
    return corpse.spinPerS > 0;
  }
}
