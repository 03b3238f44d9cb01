// Where an entity is and how it is turned, as a few numbers in a typed array.

/** A pose is x, y, z, then a soldier's heading or a body's quaternion. */
export const POSE = 7;

/** The same angle within half a turn of zero, given one within a whole turn. */
export function wrapped(radians: number): number {
  if (radians > Math.PI) return radians - 2 * Math.PI;
  return radians < -Math.PI ? radians + 2 * Math.PI : radians;
}

/** Writes the pose that lies a share of the way from one to another of the same form. */
export function blend(
  out: Float32Array,
  outAt: number,
  from: Float32Array,
  to: Float32Array,
  at: number,
  share: number,
  isBody: boolean,
): void {
  for (let i = 0; i < 3; i++) out[outAt + i] = from[at + i] + (to[at + i] - from[at + i]) * share;
  if (!isBody) {
    out[outAt + 3] = wrapped(from[at + 3] + wrapped(to[at + 3] - from[at + 3]) * share);
    return;
  }
  let dot = 0;
  for (let i = 3; i < POSE; i++) dot += from[at + i] * to[at + i];
  const toShare = dot < 0 ? -share : share;
  for (let i = 3; i < POSE; i++) out[outAt + i] = from[at + i] * (1 - share) + to[at + i] * toShare;
  normalise(out, outAt + 3);
}

export function normalise(quaternion: Float32Array, at: number): void {
  let squares = 0;
  for (let i = at; i < at + 4; i++) squares += quaternion[i] * quaternion[i];
  const scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
  for (let i = at; i < at + 4; i++) quaternion[i] *= scale;
  if (scale === 0) quaternion[at + 3] = 1;
}
