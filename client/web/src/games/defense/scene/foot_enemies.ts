// The enemies on foot: with limbs when near, then as pegs, then as specks.
import { Matrix4, type PerspectiveCamera } from "three";
import type { Land } from "../../../engine/render/terrain";
import type { View } from "../../../../../js/src/encode";
import type { EnemyKind } from "../../../../../js/src/messages";
import type { Density, Enemies } from "../../../../../js/src/replication/types";
import { Crowd } from "./walker_batch";
import { byKind, type Kit } from "./scene_context";
import { type Walker, walkerOf } from "./models/walkers";
import { Multitude } from "./density_points";
import { Specks } from "./enemy_points";

/** Past this many detailed walkers in one frame, the detail draws nearer to the camera. */
const DETAIL_BUDGET = 4000;
/** Past this distance a walker is a speck. */
const MODEL_M = 240;
/** One that is this far outside the picture may still throw a shadow into it. */
const MARGIN_M = 4;
const FEW_ENEMIES = 10_000;
const POLLED = 128;
const CLEAR_MAJORITY = 0.65;
/** Bars over a whole horde would hide it. */
const BAR_M = 45;
const MAX_BARS = 60;

interface Company {
  readonly near: Crowd;
  readonly far: Crowd;
  readonly walker: Walker;
}

export class Horde {
  private readonly byKind: readonly Company[];
  private readonly companies: readonly Company[];
  private readonly specks: Specks;
  private readonly multitude: Multitude;
  private detailShare = 1;
  private readonly toClip = new Matrix4();

  constructor(
    private readonly kit: Kit,
    land: Land,
    kinds: readonly EnemyKind[],
  ) {
    const { scene, zones } = kit;
    this.byKind = byKind(kinds, walkerOf, (walker) => ({
      near: new Crowd(scene, walker.model(), walker, zones),
      far: new Crowd(scene, walker.distant(), walker, zones),
      walker,
    }));
    this.companies = [...new Set(this.byKind)];
    this.specks = new Specks(scene);
    this.multitude = new Multitude(scene, (x, z) => land.surfaceAt(x, z));
  }

  lookAt(view: View): void {
    this.multitude.lookAt(view);
  }

  draw(
    enemies: Enemies,
    density: Density,
    camera: PerspectiveCamera,
    detailM: number,
    timeS: number,
  ): void {
    const detailed = this.muster(enemies, camera, detailM * this.detailShare);
    if (detailed > DETAIL_BUDGET * 1.2) this.detailShare *= 0.95;
    else if (detailed < DETAIL_BUDGET) this.detailShare = Math.min(1, this.detailShare * 1.01);
    for (const { near, far } of this.companies) {
      near.flush(timeS);
      far.flush(timeS);
    }
    this.specks.flush();
    this.multitude.draw(density);
    this.sizeSpecks(enemies.count + this.multitude.enemies);
    this.dressSpecks(enemies);
  }

  /** Sorts those in the picture by their depth in it, and returns how many have limbs. */
  private muster(enemies: Enemies, camera: PerspectiveCamera, detailM: number): number {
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
      if (depthM > MODEL_M) {
        this.specks.add(x, y, z, id[i]);
        continue;
      }
      const company = this.byKind[kind[i]];
      (depthM > detailM ? company.far : company.near).add(i, id, position, heading);
      if (depthM <= detailM) detailed++;
      if (depthM < BAR_M && health[i] < 1 && bars++ < MAX_BARS) {
        this.kit.bars.add("foe", health[i], x, y + company.walker.heightM + 0.4, z, 0.8);
      }
    }
    return detailed;
  }

  /** Specks change to the look of a kind once it is clearly most of the horde. */
  private dressSpecks({ count, kind }: Enemies): void {
    const step = Math.ceil(count / POLLED);
    const votes = this.byKind.map(() => 0);
    for (let i = 0; i < count; i += step) votes[kind[i]]++;
    const leader = votes.findIndex((share) => share * step > count * CLEAR_MAJORITY);
    if (leader < 0) return;
    for (const specks of [this.specks, this.multitude.specks]) {
      specks.resemble(this.byKind[leader].walker);
    }
  }

  /** Specks grow to stay in sight while they are few, and shrink to show the shape of a horde. */
  private sizeSpecks(enemies: number): void {
    const trueSizeM = MODEL_M * Math.sqrt(Math.max(1, enemies / FEW_ENEMIES));
    this.specks.trueSizeM.value = this.multitude.specks.trueSizeM.value = trueSizeM;
  }
}
