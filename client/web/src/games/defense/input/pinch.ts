// What two fingers do between one moment and the next.
import { MathUtils, type Vector2 } from "three";

/** Fingers closer than this give no usable distance or angle. */
const LEAST_SPAN_PX = 10;

export interface Pinch {
  /** The factor for the camera's distance: under 1 as the fingers part. */
  readonly zoom: number;
  /** Radians, clockwise on the screen. */
  readonly twist: number;
}

/** One finger stays at `anchor` while the other goes from `from` to `to`. */
export function pinch(anchor: Vector2, from: Vector2, to: Vector2): Pinch {
  const before = from.clone().sub(anchor);
  const after = to.clone().sub(anchor);
  if (Math.min(before.length(), after.length()) < LEAST_SPAN_PX) return { zoom: 1, twist: 0 };
  const twist = MathUtils.euclideanModulo(after.angle() - before.angle() + Math.PI, 2 * Math.PI);
  return { zoom: before.length() / after.length(), twist: twist - Math.PI };
}
