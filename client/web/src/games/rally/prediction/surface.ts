// Short rays against a map: its ground, mesh, blocks and edges.
import { type Block, gridHeightAt, type HeightGrid } from "redoubt-client";
import { Box3, Ray, Vector3 } from "three";
import type { Terrain } from "../../../engine/render/terrain";

/** Blocks are listed for a square of this reach, and rays are shorter than half of it. */
const NEARBY_M = 24;
const EDGE_M = 1000;
/** Less than any cell, so that a difference over it is the slope of one triangle. */
const NUDGE_M = 1e-4;

export class Hit {
  /** Of the ray. Over 1 for a miss. */
  fraction = Infinity;
  readonly normal = new Vector3();
}

function boxOf({ min, max }: Block): Box3 {
  return new Box3(new Vector3().copy(min), new Vector3().copy(max));
}

export class Surface {
  private readonly boxes: Box3[];
  private nearby: Box3[] = [];
  private readonly listedAt = new Vector3(Infinity);
  private readonly ray = new Ray();
  private readonly point = new Vector3();

  constructor(private readonly terrain: Terrain) {
    const { blocks, sizeX, sizeZ } = terrain.map;
    const min = { x: -EDGE_M, y: -EDGE_M, z: -EDGE_M };
    const max = { x: sizeX + EDGE_M, y: EDGE_M, z: sizeZ + EDGE_M };
    const edges = [
      { min, max: { ...max, x: 0 } },
      { min, max: { ...max, z: 0 } },
      { min: { ...min, x: sizeX }, max },
      { min: { ...min, z: sizeZ }, max },
    ];
    this.boxes = [...blocks, ...edges].map(boxOf);
  }

  /** Returns whether the ray hits anything, and sets `hit` to the first. */
  cast(from: Vector3, travel: Vector3, hit: Hit): boolean {
    const { ray, terrain } = this;
    const lengthM = travel.length();
    hit.fraction = Infinity;
    if (terrain.map.ground) this.castAtGround(terrain.map.ground, from, travel, hit);
    ray.set(from, travel).direction.divideScalar(lengthM);
    const onMesh = terrain.meshHit(ray, lengthM);
    if (onMesh?.face && onMesh.distance / lengthM < hit.fraction) {
      hit.fraction = onMesh.distance / lengthM;
      hit.normal.copy(onMesh.face.normal);
      if (hit.normal.dot(travel) > 0) hit.normal.negate();
    }
    for (const box of this.boxesNear(from)) this.castAtBox(box, lengthM, hit);
    return hit.fraction <= 1;
  }

  /** As on the server, the ground is the plane under the ray's end. */
  private castAtGround(grid: HeightGrid, from: Vector3, travel: Vector3, hit: Hit): void {
    const { x, y, z } = this.point.addVectors(from, travel);
    const heightM = gridHeightAt(grid, x, z);
    if (y > heightM) return;
    const riseX = (gridHeightAt(grid, x + NUDGE_M, z) - heightM) / NUDGE_M;
    const riseZ = (gridHeightAt(grid, x, z + NUDGE_M) - heightM) / NUDGE_M;
    const descentM = riseX * travel.x + riseZ * travel.z - travel.y;
    if (descentM <= 0) return;
    hit.fraction = Math.max(0, 1 - (heightM - y) / descentM);
    hit.normal.set(-riseX, 1, -riseZ).normalize();
  }

  private castAtBox(box: Box3, lengthM: number, hit: Hit): void {
    const { ray, point } = this;
    if (box.containsPoint(ray.origin) || !ray.intersectBox(box, point)) return;
    const fraction = point.distanceTo(ray.origin) / lengthM;
    if (fraction >= hit.fraction) return;
    hit.fraction = fraction;
    const side = (axis: "x" | "y" | "z") =>
      Number(point[axis] > box.max[axis] - NUDGE_M) - Number(point[axis] < box.min[axis] + NUDGE_M);
    hit.normal.set(side("x"), side("y"), side("z")).normalize();
  }

  private boxesNear(point: Vector3): Box3[] {
    if (point.distanceTo(this.listedAt) > NEARBY_M / 2) {
      this.listedAt.copy(point);
      this.nearby = this.boxes.filter((box) => box.distanceToPoint(point) < NEARBY_M);
    }
    return this.nearby;
  }
}
