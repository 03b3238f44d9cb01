// Where a ghost stands, and whether a finger is on it.
import type { Site } from "redoubt-client/defense";
import { Box3, type Ray, Vector3 } from "three";

/** The middle of the site's floor. */
export function footOf({ cellX, cellZ, y }: Site, cellM: number): Vector3 {
  return new Vector3((cellX + 0.5) * cellM, y, (cellZ + 0.5) * cellM);
}

/**
 * Whether the ray meets a body that stands on the site, or passes within `reach` radians of its
 * middle. From afar a ghost is much smaller than a fingertip.
 */
export function meetsGhost(
  ray: Ray,
  site: Site,
  cellM: number,
  heightM: number,
  reach: number,
): boolean {
  const middle = footOf(site, cellM).setY(site.y + heightM / 2);
  const body = new Box3().setFromCenterAndSize(middle, new Vector3(cellM, heightM, cellM));
  return (
    ray.intersectsBox(body) || ray.distanceToPoint(middle) <= reach * middle.distanceTo(ray.origin)
  );
}
