// A camera that orbits a point on the ground.
import type { View } from "redoubt-client";
import { MathUtils, PerspectiveCamera, Plane, Ray, Vector3 } from "three";
import type { Terrain } from "../../../engine/render/terrain";

const MIN_DISTANCE_M = 12;
const START_DISTANCE_M = 72;
/** A screen held upright starts farther out, to show enough on either side. */
const UPRIGHT_ZOOM = 1.6;
/** At the farthest zoom, the camera is at least this many times the map's longer side away. */
const FARTHEST_ZOOM = 1.6;
/** How much wider and taller than the spawns the farthest view is, for their labels and the panels. */
const SPAWN_MARGIN = { across: 1.45, down: 1.15 };
const MIN_PITCH = 0.45;
const MAX_PITCH = 1.5;
const START_PITCH = 0.85;
/** Fog hides all that is more than this many times as far as the focus. */
const SIGHT = 4.5;
/** If the directions of the spawns add up to less, no side is the front, and north is up. */
const SURROUNDED = 0.3;
const CLEARANCE_M = 3;
const EASING_PER_S = 10;

export class CameraRig {
  readonly camera = new PerspectiveCamera(40);
  readonly focus = new Vector3();
  distanceM = START_DISTANCE_M;
  private goalDistanceM = START_DISTANCE_M;
  /** From the opening view's focus to the spawn that is farthest from it. */
  private spawnReachM = 0;
  private yaw = 0;
  private pitch = START_PITCH;
  private readonly ray = new Ray();
  private readonly level = new Plane(new Vector3(0, 1, 0));

  /** It starts at rest in its opening view, since input can come before the first frame. */
  constructor(
    private readonly terrain: Terrain,
    aspect: number,
  ) {
    this.camera.aspect = aspect;
    this.goHome();
    this.update(Infinity);
  }

  /** Looks over the base, towards where the enemy comes from. */
  goHome(): void {
    const { base, spawns } = this.terrain.map;
    const threat = new Vector3();
    for (const spawn of spawns)
      threat.add(new Vector3().subVectors(spawn, base).setY(0).normalize());
    this.focus.copy(base).addScaledVector(threat, 12 / Math.max(1, spawns.length));
    this.spawnReachM = Math.max(0, ...spawns.map((spawn) => this.focus.distanceTo(spawn)));
    this.yaw = threat.length() < SURROUNDED ? 0 : Math.atan2(-threat.x, -threat.z);
    this.pitch = START_PITCH;
    this.goalDistanceM = START_DISTANCE_M * (this.camera.aspect < 1 ? UPRIGHT_ZOOM : 1);
  }

  shift(xM: number, zM: number): void {
    const { focus, terrain } = this;
    focus.x = MathUtils.clamp(focus.x + xM, 0, terrain.map.sizeX);
    focus.z = MathUtils.clamp(focus.z + zM, 0, terrain.map.sizeZ);
  }

  /** Moves in the screen's directions, by shares of the distance to the focus. */
  pan(right: number, ahead: number): void {
    const sin = Math.sin(this.yaw) * this.distanceM;
    const cos = Math.cos(this.yaw) * this.distanceM;
    this.shift(right * cos - ahead * sin, -right * sin - ahead * cos);
  }

  turn(yaw: number, pitch: number): void {
    this.yaw += yaw;
    this.pitch = MathUtils.clamp(this.pitch + pitch, MIN_PITCH, MAX_PITCH);
  }

  zoom(factor: number): void {
    const { farthestM } = this;
    this.goalDistanceM = MathUtils.clamp(this.goalDistanceM * factor, MIN_DISTANCE_M, farthestM);
  }

  /** Far enough to fit the map, and every spawn round the opening view, whatever the screen's shape. */
  private get farthestM(): number {
    const { sizeX, sizeZ } = this.terrain.map;
    const { aspect, fov } = this.camera;
    const halfDown = MathUtils.degToRad(fov / 2);
    const halfAcross = Math.atan(Math.tan(halfDown) * aspect);
    return Math.max(
      (Math.max(START_DISTANCE_M, sizeX, sizeZ) * FARTHEST_ZOOM) / Math.min(1, aspect),
      (this.spawnReachM * SPAWN_MARGIN.across) / Math.sin(halfAcross),
      (this.spawnReachM * SPAWN_MARGIN.down) / Math.sin(halfDown),
    );
  }

  update(stepS: number): void {
    const { camera, focus, terrain } = this;
    this.distanceM = MathUtils.damp(this.distanceM, this.goalDistanceM, EASING_PER_S, stepS);
    focus.y = MathUtils.damp(focus.y, terrain.surfaceAt(focus.x, focus.z), EASING_PER_S / 3, stepS);
    const eye = camera.position;
    eye.setFromSphericalCoords(this.distanceM, Math.PI / 2 - this.pitch, this.yaw).add(focus);
    eye.y = Math.max(eye.y, terrain.groundAt(eye.x, eye.z) + CLEARANCE_M);
    camera.lookAt(focus);
    camera.near = this.distanceM / 20;
    camera.far = this.sightM;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  get sightM(): number {
    return this.distanceM * SIGHT + 100;
  }

  /** The ray through a point of the screen, each axis from -1 to 1. The next call reuses it. */
  rayThrough(x: number, y: number): Ray {
    const { camera, ray } = this;
    ray.origin.copy(camera.position);
    ray.direction.set(x, y, 0.5).unproject(camera).sub(ray.origin).normalize();
    return ray;
  }

  /** Where that ray comes down to the height of the focus, or else fades from sight. */
  levelPoint(x: number, y: number, out: Vector3): Vector3 {
    const ray = this.rayThrough(x, y);
    this.level.constant = -this.focus.y;
    const distanceM = ray.distanceToPlane(this.level) ?? Infinity;
    return ray.at(Math.min(distanceM, this.sightM), out);
  }

  /** The rectangle of the map that holds all that is on screen. */
  view(): View {
    const corners = [-1, 1].flatMap((x) =>
      [-1, 1].map((y) => this.levelPoint(x, y, new Vector3())),
    );
    const xs = corners.map(({ x }) => MathUtils.clamp(x, 0, this.terrain.map.sizeX));
    const zs = corners.map(({ z }) => MathUtils.clamp(z, 0, this.terrain.map.sizeZ));
    return {
      minX: Math.floor(Math.min(...xs)),
      minZ: Math.floor(Math.min(...zs)),
      maxX: Math.ceil(Math.max(...xs)),
      maxZ: Math.ceil(Math.max(...zs)),
    };
  }
}
