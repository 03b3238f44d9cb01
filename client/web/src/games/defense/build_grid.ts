// Finds cells of the build grid on a terrain that may have several floors.
import type { Site } from "redoubt-client/defense";
import { type Ray, Vector3 } from "three";
import type { Terrain } from "../../engine/render/terrain";

/** A floor may rise this much within a cell, or between two, and still be the same floor. */
const FLOOR_RISE_M = 1.5;

/** Half a soldier's width, its height, and the most that a walkable floor rises over that half. */
const WALKER = { radiusM: 0.75, heightM: 2, riseM: 0.6 };

/** The cell on the floor that passes through height `nearY`. Over a void it keeps that height. */
export function siteAt(terrain: Terrain, cellX: number, cellZ: number, nearY: number): Site {
  const x = (cellX + 0.5) * terrain.map.cellM;
  const z = (cellZ + 0.5) * terrain.map.cellM;
  return { cellX, cellZ, y: terrain.floorBelow(x, nearY + FLOOR_RISE_M, z) ?? nearY };
}

/** The cell that a ray meets first, on the floor where it meets it, if a build would stay there. */
export function siteAlong(terrain: Terrain, ray: Ray): Site | null {
  const distanceM = terrain.distanceAlong(ray);
  if (distanceM === Infinity) return null;
  const { x, y, z } = ray.at(distanceM, new Vector3());
  const site = siteAt(
    terrain,
    Math.floor(x / terrain.map.cellM),
    Math.floor(z / terrain.map.cellM),
    y,
  );
  return keepsFloor(terrain, site) ? site : null;
}

/**
 * The server builds on a cell's nearest walkable floor. So a build that is aimed at a steep bank
 * under a bridge, or at the rim of its deck, would land on the other floor.
 */
export function keepsFloor(terrain: Terrain, { cellX, cellZ, y }: Site): boolean {
  const x = (cellX + 0.5) * terrain.map.cellM;
  const z = (cellZ + 0.5) * terrain.map.cellM;
  const hasOtherFloor = [terrain.highestM + 1, y - FLOOR_RISE_M].some(
    (fromY) => Math.abs((terrain.floorBelow(x, fromY, z) ?? y) - y) > FLOOR_RISE_M,
  );
  if (!hasOtherFloor) return true;
  const { radiusM, heightM, riseM } = WALKER;
  const isLevel = (atX: number, atZ: number) =>
    Math.abs((terrain.floorBelow(atX, y + heightM, atZ) ?? Infinity) - y) <= riseM;
  return [-radiusM, radiusM].every((m) => isLevel(x + m, z) && isLevel(x, z + m));
}
