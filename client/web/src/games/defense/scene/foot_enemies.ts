// The enemies on foot: with limbs when near, then as pegs, then as points.
import type { Agents, Density, View } from "redoubt-client";
import type { EnemyKind } from "redoubt-client/defense";
import { Matrix4, type Object3D, type PerspectiveCamera } from "three";
import type { Terrain } from "../../../engine/render/terrain";
import { DensityPoints } from "./density_points";
import { EnemyPoints } from "./enemy_points";
import { type Walker, walkerOf } from "./models/walkers";
import { byKind, type SceneContext } from "./scene_context";
import { WalkerBatch } from "./walker_batch";

/** Past this many detailed walkers in one frame, the detail draws nearer to the camera. */
const DETAIL_BUDGET = 4000;
/** Past this distance a walker is a point. */
const MODEL_M = 240;
/** One that is this far outside the picture may still throw a shadow into it. */
const MARGIN_M = 4;
const FEW_ENEMIES = 10_000;
const POLLED = 128;
const CLEAR_MAJORITY = 0.65;
/** Bars over a whole horde would hide it. */
const BAR_M = 45;
const MAX_BARS = 60;

interface KindBatches {
  readonly near: WalkerBatch;
  readonly far: WalkerBatch;
  readonly points: EnemyPoints;
  readonly walker: Walker;
}

export class FootEnemies {
  private readonly byKind: readonly KindBatches[];
  private readonly allBatches: readonly KindBatches[];
  /** For every kind that has no size or colour of its own. */
  private readonly points: EnemyPoints;
  private readonly allPoints: readonly EnemyPoints[];
  private readonly densityPoints: DensityPoints;
  private detailShare = 1;
  private readonly toClip = new Matrix4();

  constructor(
    private readonly context: SceneContext,
    terrain: Terrain,
    kinds: readonly EnemyKind[],
  ) {
    const { scene, zones } = context;
    this.points = new EnemyPoints(scene);
    this.byKind = byKind(kinds, walkerOf, (walker) => ({
      near: new WalkerBatch(scene, walker.model(), walker, zones),
      far: new WalkerBatch(scene, walker.distant(), walker, zones),
      points: walker.ownSize ? pointsLike(walker, scene) : this.points,
      walker,
    }));
    this.allBatches = [...new Set(this.byKind)];
    this.allPoints = [...new Set(this.byKind.map(({ points }) => points))];
    this.densityPoints = new DensityPoints(scene, terrain.map, (x, z) => terrain.surfaceAt(x, z));
  }

  lookAt(view: View): void {
    this.densityPoints.lookAt(view);
  }

  draw(
    enemies: Agents,
    density: Density,
    camera: PerspectiveCamera,
    detailM: number,
    timeS: number,
  ): void {
    const detailed = this.sortByDepth(enemies, camera, detailM * this.detailShare);
    if (detailed > DETAIL_BUDGET * 1.2) this.detailShare *= 0.95;
    else if (detailed < DETAIL_BUDGET) this.detailShare = Math.min(1, this.detailShare * 1.01);
    for (const { near, far } of this.allBatches) {
      near.flush(timeS);
      far.flush(timeS);
    }
    for (const points of this.allPoints) points.flush();
    this.densityPoints.draw(density, timeS);
    this.sizePoints(enemies.count + this.densityPoints.enemies);
    this.stylePoints(enemies);
  }

  /** Sorts those in the picture by their depth in it, and returns how many have limbs. */
  private sortByDepth(enemies: Agents, camera: PerspectiveCamera, detailM: number): number {
    const { count, id, kind, health, heading, position } = enemies;
    const { projectionMatrix, matrixWorldInverse } = camera;
    const m = this.toClip.multiplyMatrices(projectionMatrix, matrixWorldInverse).elements;
    const marginX = MARGIN_M * projectionMatrix.elements[0];
    const marginY = MARGIN_M * projectionMatrix.elements[5];
    let detailed = 0;
    let bars = 0;
    for (let i = 0; i < count; i++) {
      const x = position[i * 3];
      const y = position[i * 3 + 1];
      const z = position[i * 3 + 2];
      const depthM = m[3] * x + m[7] * y + m[11] * z + m[15];
      if (Math.abs(m[0] * x + m[4] * y + m[8] * z + m[12]) > depthM + marginX) continue;
      if (Math.abs(m[1] * x + m[5] * y + m[9] * z + m[13]) > depthM + marginY) continue;
      const batches = this.byKind[kind[i]];
      if (depthM > MODEL_M) {
        batches.points.add(x, y, z, id[i]);
        continue;
      }
      (depthM > detailM ? batches.far : batches.near).add(i, id, position, heading);
      if (depthM <= detailM) detailed++;
      if (depthM < BAR_M && health[i] < 1 && bars++ < MAX_BARS) {
        this.context.bars.add("foe", health[i], x, y + batches.walker.heightM + 0.4, z, 0.8);
      }
    }
    return detailed;
  }

  /** Points change to the look of a kind once it is clearly most of the horde. */
  private stylePoints({ count, kind }: Agents): void {
    const step = Math.ceil(count / POLLED);
    const votes = this.byKind.map(() => 0);
    for (let i = 0; i < count; i += step) votes[kind[i]]++;
    const leader = votes.findIndex((share) => share * step > count * CLEAR_MAJORITY);
    if (leader < 0) return;
    const { points, walker } = this.byKind[leader];
    for (const { style } of [points, this.densityPoints]) style.resemble(walker);
  }

  /** Points grow to stay in sight while they are few, and shrink to show the shape of a horde. */
  private sizePoints(enemies: number): void {
    const trueSizeM = MODEL_M * Math.sqrt(Math.max(1, enemies / FEW_ENEMIES));
    for (const { style } of this.allPoints) style.trueSizeM.value = trueSizeM;
    this.densityPoints.style.trueSizeM.value = trueSizeM;
  }
}

function pointsLike(walker: Walker, parent: Object3D): EnemyPoints {
  const points = new EnemyPoints(parent);
  points.style.resemble(walker);
  return points;
}
