// Questions about the shape of a map: how high it is, and where a ray meets it.
import type { GameMap, HeightGrid, Site } from "redoubt-client";
import { BufferAttribute, BufferGeometry, FrontSide, MathUtils, Ray, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";

const MARCH_STEP_M = 0.5;
const BISECTIONS = 12;
/** A floor may rise this much within a cell, or between two, and still be the same floor. */
const FLOOR_RISE_M = 1.5;
const SURFACE_CELL_M = 4;
/** Half a soldier's width, its height, and the most that a walkable floor rises over that half. */
const WALKER = { radiusM: 0.75, heightM: 2, riseM: 0.6 };

/** The height of the triangle over the point, cut as the server cuts it. Past an edge, the edge's. */
export function gridHeightAt(grid: HeightGrid, x: number, z: number): number {
  const { columns, rows, spacingM, heightsM } = grid;
  const u = MathUtils.clamp(x / spacingM, 0, columns - 1);
  const v = MathUtils.clamp(z / spacingM, 0, rows - 1);
  const column = Math.min(Math.floor(u), columns - 2);
  const row = Math.min(Math.floor(v), rows - 2);
  const du = u - column;
  const dv = v - row;
  const corner = row * columns + column;
  const first = heightsM[corner];
  const middle = heightsM[du > dv ? corner + 1 : corner + columns];
  const last = heightsM[corner + columns + 1];
  return first + (middle - first) * Math.max(du, dv) + (last - middle) * Math.min(du, dv);
}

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

  /** The cell on the floor that passes through height `nearY`. Over a void it keeps that height. */
  siteAt(cellX: number, cellZ: number, nearY: number): Site {
    const x = (cellX + 0.5) * this.map.cellM;
    const z = (cellZ + 0.5) * this.map.cellM;
    return { cellX, cellZ, y: this.floorBelow(x, nearY + FLOOR_RISE_M, z) ?? nearY };
  }

  /** The cell that a ray meets first, on the floor where it meets it, if a build would stay there. */
  siteAlong(ray: Ray): Site | null {
    const distanceM = this.distanceAlong(ray);
    if (distanceM === Infinity) return null;
    const { x, y, z } = ray.at(distanceM, this.probe);
    const site = this.siteAt(Math.floor(x / this.map.cellM), Math.floor(z / this.map.cellM), y);
    return this.keepsFloor(site) ? site : null;
  }

  /**
   * The server builds on a cell's nearest walkable floor. So a build that is aimed at a steep bank
   * under a bridge, or at the rim of its deck, would land on the other floor.
   */
  keepsFloor({ cellX, cellZ, y }: Site): boolean {
    const x = (cellX + 0.5) * this.map.cellM;
    const z = (cellZ + 0.5) * this.map.cellM;
    const hasOtherFloor = [this.highestM + 1, y - FLOOR_RISE_M].some(
      (fromY) => Math.abs((this.floorBelow(x, fromY, z) ?? y) - y) > FLOOR_RISE_M,
    );
    if (!hasOtherFloor) return true;
    const { radiusM, heightM, riseM } = WALKER;
    const isLevel = (atX: number, atZ: number) =>
      Math.abs((this.floorBelow(atX, y + heightM, atZ) ?? Infinity) - y) <= riseM;
    return [-radiusM, radiusM].every((m) => isLevel(x + m, z) && isLevel(x, z + m));
  }

  /** Infinity if the ray misses the map. */
  distanceAlong(ray: Ray): number {
    const toMesh = this.meshTree?.raycastFirst(ray, FrontSide)?.distance ?? Infinity;
    return Math.min(toMesh, this.distanceToGround(ray));
  }

  private floorBelow(x: number, y: number, z: number): number | undefined {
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
