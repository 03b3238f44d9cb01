// The enemies on foot: marching, fallen, and far away as density.
import { Color, Frustum, Matrix4, type PerspectiveCamera, Sphere, Vector3 } from "three";
import type { Land } from "../match/land";
import { type Density, DENSITY_CELL_M, type Enemies, type Point } from "../replication/types";
import { Batch } from "./batch";
import { distantSoldier, soldier } from "./models/enemies";
import { hash } from "./noise";
import { ENEMY } from "./palette";
import type { Props } from "./props";
import { Sprites } from "./sprites";

const STRIDES_PER_S = 1.7;
/** Past this many detailed soldiers in one frame, the detail draws nearer to the camera. */
const DETAIL_BUDGET = 3000;
/** Past this distance soldiers grow, so that none falls between two pixels. */
const TRUE_SIZE_M = 220;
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
  private readonly haze: Sprites;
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
    private readonly props: Props,
    private readonly land: Land,
  ) {
    this.near = new Batch(props.scene, soldier());
    this.far = new Batch(props.scene, distantSoldier());
    this.haze = new Sprites(props.scene, "puff");
  }

  fall(at: Point): void {
    const body = this.fallen[this.nextFallen];
    this.nextFallen = (this.nextFallen + 1) % MAX_FALLEN;
    body.at.copy(at);
    body.ageS = 0;
  }

  draw(
    enemies: Enemies,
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
      if (!frustum.intersectsSphere(bounds)) continue;
      const distanceM = bounds.center.distanceTo(camera.position);
      if (distanceM > detailM * this.detailShare) {
        this.far
          .stand(x, y, z, heading[i], Math.max(1, distanceM / TRUE_SIZE_M))
          .paint(uniformOf(kind[i]));
        continue;
      }
      const stride = Math.sin(timeS * STRIDES_PER_S * 2 * Math.PI + (id[i] % 64));
      const bobM = 0.08 * (1 - Math.abs(stride));
      this.near.stand(x, y + bobM, z, heading[i]).paint(uniformOf(kind[i]), stride);
      this.props.bars.add("foe", health[i], x, y + 2.1, z, 0.9);
      detailed++;
    }
    if (detailed > DETAIL_BUDGET * 1.2) this.detailShare *= 0.95;
    else if (detailed < DETAIL_BUDGET) this.detailShare = Math.min(1, this.detailShare * 1.01);
    this.drawFallen(stepS);
    this.near.flush();
    this.far.flush();
  }

  drawDensity({ count, centre, enemies }: Density): void {
    for (let i = 0; i < count; i++) {
      const x = centre[i * 2];
      const z = centre[i * 2 + 1];
      const opacity = 0.2 + 0.7 * (1 - Math.exp(-enemies[i] / 30));
      this.haze
        .add(x, this.land.surfaceAt(x, z) + 1, z, DENSITY_CELL_M)
        .paint(UNIFORMS[0], opacity, 0);
    }
    this.haze.flush();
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
