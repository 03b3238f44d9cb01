// Where an entity is and how it is turned, as a few numbers in typed arrays.

/** A pose is x, y and z, then a body's quaternion. */
export const POSE = 7;

/** The same angle within half a turn of zero, given one within a whole turn. */
export function wrapped(radians: number): number {
  if (radians > Math.PI) return radians - 2 * Math.PI;
  return radians < -Math.PI ? radians + 2 * Math.PI : radians;
}

/** Math.atan2(x, z) to a tenth of a degree, at a fraction of its cost. Not for (0, 0). */
export function headingOf(x: number, z: number): number {
  const across = Math.abs(x);
  const ahead = Math.abs(z);
  // The tangent of the angle from the diagonal, which needs no branch between octants.
  const t = (across - ahead) / (across + ahead);
  const angle = Math.PI / 4 + t * (0.9953 + t * t * (-0.2887 + t * t * 0.0793));
  return (z < 0 ? Math.PI - angle : angle) * (x < 0 ? -1 : 1);
}

/** Writes the rotation that lies a share of the way between two, by the shorter way round. */
export function blendRotations(
  out: Float32Array,
  outAt: number,
  from: Float32Array,
  to: Float32Array,
  at: number,
  share: number,
): void {
  let dot = 0;
  for (let i = 0; i < 4; i++) dot += from[at + i] * to[at + i];
  const toShare = dot < 0 ? -share : share;
  for (let i = 0; i < 4; i++) out[outAt + i] = from[at + i] * (1 - share) + to[at + i] * toShare;
  normalise(out, outAt);
}

export function normalise(quaternion: Float32Array, at: number): void {
  let squares = 0;
  for (let i = at; i < at + 4; i++) squares += quaternion[i] * quaternion[i];
  const scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
  for (let i = at; i < at + 4; i++) quaternion[i] *= scale;
  if (scale === 0) quaternion[at + 3] = 1;
}
