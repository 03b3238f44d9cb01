// The enemies on foot: with limbs when near, then as pegs, then as specks; and the fallen.
import { Color, Frustum, Matrix4, type PerspectiveCamera, Sphere, Vector3 } from "three";
import type { Land } from "../match/land";
import { type Density, type Enemies, type Point } from "../replication/types";
import { Batch } from "./batch";
import { distantSoldier, soldier } from "./models/enemies";
import { Multitude } from "./multitude";
import { hash } from "./noise";
import { ENEMY } from "./palette";
import type { Kit } from "./kit";
import { Specks } from "./specks";

const STRIDES_PER_S = 1.7;
/** Past this many detailed soldiers in one frame, the detail draws nearer to the camera. */
const DETAIL_BUDGET = 3000;
/** Past this distance a soldier is a speck. */
const MODEL_M = 240;
const FEW_ENEMIES = 10_000;
const MAX_FALLEN = 256;
const FALL_S = 0.25;
const LIE_S = 4;

const UNIFORMS = [ENEMY, 0x8e1240, 0xe0601a, 0x5a1a1a].map((colour) => new Color(colour));
const FALLEN = new Color(0x70201a);

export function uniformOf(kind: number): Color {
  return UNIFORMS[kind % UNIFORMS.length];
}

export class Horde {
  private readonly near: Batch;
  private readonly far: Batch;
  private readonly specks: Specks;
  private readonly multitude: Multitude;
  private readonly fallen = Array.from({ length: MAX_FALLEN }, () => ({
    at: new Vector3(),
    ageS: LIE_S,
  }));
  private nextFallen = 0;
  private detailShare = 1;
  private readonly frustum = new Frustum();
  private readonly bounds = new Sphere(new Vector3(), 4);
  private readonly matrix = new Matrix4();
  private readonly tilt = new Matrix4();

  constructor(
    private readonly kit: Kit,
    land: Land,
  ) {
    this.near = new Batch(kit.scene, soldier());
    this.far = new Batch(kit.scene, distantSoldier());
    this.specks = new Specks(kit.scene);
    this.multitude = new Multitude(kit.scene, (x, z) => land.surfaceAt(x, z));
  }

  fall(at: Point): void {
    const body = this.fallen[this.nextFallen];
    this.nextFallen = (this.nextFallen + 1) % MAX_FALLEN;
    body.at.copy(at);
    body.ageS = 0;
  }

  draw(
    enemies: Enemies,
    density: Density,
    camera: PerspectiveCamera,
    detailM: number,
    timeS: number,
    stepS: number,
  ): void {
    const { id, kind, health, heading, position } = enemies;
    const { bounds, frustum } = this;
    frustum.setFromProjectionMatrix(
      this.matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
    let detailed = 0;
    for (let i = 0; i < enemies.count; i++) {
      const { x, y, z } = bounds.center.fromArray(position, i * 3);
      const distanceM = bounds.center.distanceTo(camera.position);
      if (distanceM > MODEL_M) {
        this.specks.add(x, y, z);
        continue;
      }
      if (!frustum.intersectsSphere(bounds)) continue;
      if (distanceM > detailM * this.detailShare) {
        this.far.stand(x, y, z, heading[i]).paint(uniformOf(kind[i]));
        continue;
      }
      const stride = Math.sin(timeS * STRIDES_PER_S * 2 * Math.PI + (id[i] % 64));
      const bobM = 0.08 * (1 - Math.abs(stride));
      this.near.stand(x, y + bobM, z, heading[i]).paint(uniformOf(kind[i]), stride);
      this.kit.bars.add("foe", health[i], x, y + 2.1, z, 0.9);
      detailed++;
    }
    if (detailed > DETAIL_BUDGET * 1.2) this.detailShare *= 0.95;
    else if (detailed < DETAIL_BUDGET) this.detailShare = Math.min(1, this.detailShare * 1.01);
    this.drawFallen(stepS);
    this.near.flush();
    this.far.flush();
    this.specks.flush();
    this.multitude.draw(density);
    this.sizeSpecks(enemies.count + this.multitude.enemies);
  }

  /** Specks grow to stay in sight while they are few, and shrink to show the shape of a horde. */
  private sizeSpecks(enemies: number): void {
    const trueSizeM = MODEL_M * Math.sqrt(Math.max(1, enemies / FEW_ENEMIES));
    this.specks.trueSizeM.value = this.multitude.specks.trueSizeM.value = trueSizeM;
  }

  /** Each topples, lies a while and sinks. */
  private drawFallen(stepS: number): void {
    for (let i = 0; i < MAX_FALLEN; i++) {
      const body = this.fallen[i];
      if (body.ageS >= LIE_S) continue;
      body.ageS += stepS;
      const toppled = Math.min(1, body.ageS / FALL_S);
      const sunkM = Math.max(0, body.ageS - (LIE_S - 1)) * 0.5;
      this.matrix
        .makeRotationY(hash(i, 0) * 2 * Math.PI)
        .multiply(this.tilt.makeRotationX((toppled * Math.PI) / 2))
        .setPosition(body.at.x, body.at.y + 0.15 - sunkM, body.at.z);
      this.near.place(this.matrix).paint(FALLEN, 0.3);
    }
  }
}
