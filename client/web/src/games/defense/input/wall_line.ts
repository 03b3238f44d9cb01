// The cells that a drag covers.
import type { Site } from "redoubt-client/defense";
import type { Terrain } from "../../../engine/render/terrain";
import { siteAt } from "../build_grid";

export const MAX_LINE_CELLS = 40;

/** Each cell shares a side with the one before, and lies on the floor that continues from it. */
export function wallLine(terrain: Terrain, from: Site, to: Site): Site[] {
  const spanX = Math.abs(to.cellX - from.cellX);
  const spanZ = Math.abs(to.cellZ - from.cellZ);
  const line = [from];
  let last = from;
  let stepsX = 0;
  let stepsZ = 0;
  while (stepsX + stepsZ < spanX + spanZ && line.length < MAX_LINE_CELLS) {
    // Cross whichever cell border the straight line reaches first.
    if ((stepsX + 0.5) * spanZ < (stepsZ + 0.5) * spanX) stepsX++;
    else stepsZ++;
    last = siteAt(
      terrain,
      from.cellX + stepsX * Math.sign(to.cellX - from.cellX),
      from.cellZ + stepsZ * Math.sign(to.cellZ - from.cellZ),
      last.y,
    );
    line.push(last);
  }
  return line;
}
