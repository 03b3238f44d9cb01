// Where markers stand: on the map, and on the screen among the panels.
import type { Point } from "redoubt-client";
import { Vector3 } from "three";

/** Spawns that are linked by steps no longer than this are one front. */
const FRONT_STEP_M = 30;
/** More labels than this would hide the field. The minimap shows every spawn. */
const MOST_FRONTS = 6;
const EVERYWHERE = { left: -Infinity, right: Infinity, top: -Infinity, bottom: Infinity };

export interface Box {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

export interface Pixel {
  readonly x: number;
  readonly y: number;
}

/** The middle of each front, or nothing if there are too many to label. */
export function frontsOf(spawns: readonly Point[]): Vector3[] {
  let fronts: Vector3[][] = [];
  for (const spawn of spawns.map((at) => new Vector3().copy(at))) {
    const near = fronts.filter((front) => front.some((at) => at.distanceTo(spawn) <= FRONT_STEP_M));
    fronts = [...fronts.filter((front) => !near.includes(front)), [spawn, ...near.flat()]];
  }
  if (fronts.length > MOST_FRONTS) return [];
  return fronts.map((front) =>
    front.reduce((sum, at) => sum.add(at), new Vector3()).divideScalar(front.length),
  );
}

/**
 * 1 if the pixel is on the screen and under no panel. Otherwise, how much of the way to it from
 * (0, 0) lies before the first panel or the screen's edge.
 */
export function shareInTheOpen(to: Pixel, screen: Box, panels: readonly Box[]): number {
  const edge = crossing(to, screen).leaves;
  const met = panels
    .map((panel) => crossing(to, panel))
    .filter(({ enters, leaves }) => enters > 0 && enters < Math.min(1, leaves));
  if (edge >= 1 && met.every(({ leaves }) => leaves < 1)) return 1;
  return Math.min(edge, ...met.map(({ enters }) => enters));
}

/**
 * The pixel, drawn in towards (0, 0) if a label of that size there would cover one of the others.
 * If one is in the way even there, it goes below that.
 */
export function clearOf(others: readonly Pixel[], to: Pixel, size: Pixel): Pixel {
  const share = shareInTheOpen(to, EVERYWHERE, takenBy(others, size));
  return below(others, { x: to.x * share, y: to.y * share }, size);
}

/** The pixel, moved down until a label of that size there covers none of the others. */
export function below(others: readonly Pixel[], { x, y }: Pixel, size: Pixel): Pixel {
  let lowered = y;
  for (const { left, right, top, bottom } of takenBy(others, size).sort((a, b) => a.top - b.top)) {
    if (Math.min(x - left, right - x, lowered - top, bottom - lowered) > 1) lowered = bottom;
  }
  return { x, y: lowered };
}

function takenBy(labels: readonly Pixel[], size: Pixel): Box[] {
  return labels.map(({ x, y }) => ({
    left: x - size.x,
    right: x + size.x,
    top: y - size.y,
    bottom: y + size.y,
  }));
}

/** Where the line from (0, 0) through the pixel is in the box, as shares of the way to the pixel. */
function crossing({ x, y }: Pixel, box: Box): { enters: number; leaves: number } {
  const across = [box.left / x, box.right / x];
  const down = [box.top / y, box.bottom / y];
  return {
    enters: Math.max(Math.min(...across), Math.min(...down)),
    leaves: Math.min(Math.max(...across), Math.max(...down)),
  };
}
