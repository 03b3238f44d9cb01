// Queries on a map's geometry: its height, and where a ray meets it.
import { type GameMap, gridHeightAt } from "redoubt-client";
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  FrontSide,
  type Intersection,
  Ray,
  Vector3,
} from "three";
import { MeshBVH } from "three-mesh-bvh";

const MARCH_STEP_M = 0.5;
const BISECTIONS = 12;
const SURFACE_CELL_M = 4;

export class Terrain {
  readonly lowestM: number;
  readonly highestM: number;
  readonly meshGeometry: BufferGeometry | null = null;
  private readonly meshTree: MeshBVH | null = null;
  private readonly surfaceCache = new Map<number, number>();
  private readonly plumbLine = new Ray(new Vector3(), new Vector3(0, -1, 0));
  private readonly probe = new Vector3();

  constructor(readonly map: GameMap) {
    let lowestM = Infinity;
    let highestM = -Infinity;
    const include = (y: number) => {
      lowestM = Math.min(lowestM, y);
      highestM = Math.max(highestM, y);
    };
    map.ground?.heightsM.forEach(include);
    if (map.mesh) {
      const { vertices, indices } = map.mesh;
      for (let i = 1; i < vertices.length; i += 3) include(vertices[i]);
      this.meshGeometry = new BufferGeometry()
        .setAttribute("position", new BufferAttribute(vertices, 3))
        .setIndex(new BufferAttribute(indices, 1));
      this.meshTree = new MeshBVH(this.meshGeometry);
    }
    this.lowestM = lowestM;
    this.highestM = highestM;
  }

  /** Of the height grid alone. */
  readonly groundAt = (x: number, z: number): number =>
    this.map.ground ? gridHeightAt(this.map.ground, x, z) : this.lowestM;

  /** About how high the top floor is. Cheap enough to ask many times in a frame. */
  surfaceAt(x: number, z: number): number {
    if (!this.meshTree) return this.groundAt(x, z);
    const column = Math.round(x / SURFACE_CELL_M);
    const row = Math.round(z / SURFACE_CELL_M);
    const key = row * 4096 + column;
    let y = this.surfaceCache.get(key);
    if (y === undefined) {
      y = this.floorBelow(column * SURFACE_CELL_M, this.highestM + 1, row * SURFACE_CELL_M);
      y ??= this.map.base.y;
      this.surfaceCache.set(key, y);
    }
    return y;
  }

  /** Infinity if the ray misses the map. */
  distanceAlong(ray: Ray): number {
    const toMesh = this.meshTree?.raycastFirst(ray, FrontSide)?.distance ?? Infinity;
    return Math.min(toMesh, this.distanceToGround(ray));
  }

  /** Where a ray first meets either side of the mesh, within that distance. */
  meshHit(ray: Ray, reachM: number): Intersection | null {
    return this.meshTree?.raycastFirst(ray, DoubleSide, 0, reachM) ?? null;
  }

  /** The height of the first floor under a point, or of the height grid. Undefined over a void. */
  floorBelow(x: number, y: number, z: number): number | undefined {
    this.plumbLine.origin.set(x, y, z);
    const onMesh = this.meshTree?.raycastFirst(this.plumbLine, FrontSide)?.point.y;
    return this.map.ground ? Math.max(this.groundAt(x, z), onMesh ?? -Infinity) : onMesh;
  }

  private distanceToGround(ray: Ray): number {
    const { map, probe } = this;
    if (!map.ground || ray.direction.y >= 0) return Infinity;
    const buried = (distanceM: number) =>
      ray.at(distanceM, probe).y <= this.groundAt(probe.x, probe.z);
    const beyondMapM = Math.hypot(map.sizeX, map.sizeZ) + ray.origin.length();

    let below = Math.max(0, (this.highestM - ray.origin.y) / ray.direction.y);
    while (below < beyondMapM && !buried(below)) below += MARCH_STEP_M;
    let above = below - MARCH_STEP_M;
    for (let i = 0; i < BISECTIONS; i++) {
      const middle = (above + below) / 2;
      if (buried(middle)) below = middle;
      else above = middle;
    }
    const { x, z } = ray.at(below, probe);
    return x >= 0 && z >= 0 && x < map.sizeX && z < map.sizeZ ? below : Infinity;
  }
}
