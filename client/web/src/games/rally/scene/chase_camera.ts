// Follows a car from behind and above, and swings round after it.
import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import type { Viewpoint } from "../../../engine/render/stage";
import type { Terrain } from "../../../engine/render/terrain";
import { Hit, Surface } from "../prediction/surface";
import type { CarPose } from "./cars";

const BEHIND_M = 8.2;
const ABOVE_M = 3.5;
const LOOK_AHEAD_M = 7;
const SWING_PER_S = 5;
const RISE_PER_S = 7;
const FOV_DEGREES = 58;
/** For each m/s. */
const FOV_GAIN_DEGREES = 0.36;
/** An upright screen is given at least this much to each side. */
const LEAST_ASPECT = 0.85;
const LEAST_HEIGHT_M = 1.2;
const CUT_M = 25;

export class ChaseCamera implements Viewpoint {
  readonly distanceM = 70;
  readonly sightM = 460;
  readonly camera = new PerspectiveCamera(FOV_DEGREES, 1, 0.4, 700);
  readonly focus = new Vector3();
  /** The camera looks along (sin yaw, 0, cos yaw). */
  yaw = 0;

  private readonly surface: Surface;
  private readonly anchor = new Vector3(Infinity);
  private readonly arm = new Vector3();
  private readonly hit = new Hit();
  private reach = 1;
  private speedMps = 0;

  constructor(private readonly terrain: Terrain) {
    this.surface = new Surface(terrain);
  }

  follow({ position, forward, speedMps }: CarPose, aspect: number, stepS: number): void {
    const { camera, anchor, arm, hit } = this;
    const wantedYaw = Math.atan2(forward.x, forward.z);
    if (anchor.distanceTo(position) > CUT_M) [this.yaw, anchor.y] = [wantedYaw, position.y];
    const swing = MathUtils.euclideanModulo(wantedYaw - this.yaw + Math.PI, 2 * Math.PI) - Math.PI;
    // A car that stands on end has no heading to speak of.
    this.yaw += MathUtils.damp(0, swing, SWING_PER_S * Math.hypot(forward.x, forward.z), stepS);
    anchor.set(position.x, MathUtils.damp(anchor.y, position.y, RISE_PER_S, stepS), position.z);
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];

    // It comes in at once before a wall, and backs out slowly. The map's edges are no walls to it.
    arm.set(-sin * BEHIND_M, ABOVE_M + anchor.y - position.y, -cos * BEHIND_M);
    camera.position.addVectors(position, arm);
    const { x, z } = camera.position;
    const { sizeX, sizeZ, ground } = this.terrain.map;
    if (ground)
      arm.y += Math.max(0, this.terrain.groundAt(x, z) + LEAST_HEIGHT_M - camera.position.y);
    const isBlocked =
      x > 0 && z > 0 && x < sizeX && z < sizeZ && this.surface.cast(position, arm, hit);
    const free = isBlocked ? Math.max(0.3, hit.fraction - 0.08) : 1;
    this.reach = Math.min(free, MathUtils.damp(this.reach, free, 3, stepS));
    camera.position.copy(position).addScaledVector(arm, this.reach);
    camera.position.y += (1 - this.reach) * LEAST_HEIGHT_M;
    camera.lookAt(anchor.x + sin * LOOK_AHEAD_M, anchor.y + 1.2, anchor.z + cos * LOOK_AHEAD_M);
    this.focus.set(anchor.x + sin * 40, anchor.y, anchor.z + cos * 40);

    this.speedMps = MathUtils.damp(this.speedMps, Math.abs(speedMps), 3, stepS);
    camera.fov = FOV_DEGREES + FOV_GAIN_DEGREES * this.speedMps;
    camera.aspect = aspect;
    camera.zoom = Math.min(1, aspect / LEAST_ASPECT);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
