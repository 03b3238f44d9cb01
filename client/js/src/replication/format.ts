// The numbers and units of the region byte format, which docs/protocol.md specifies.

export const TICKS_PER_SNAPSHOT = 2;
export const REGION_M = 32;
export const METRES_PER_UNIT = 1 / 32;
export const DENSITY_SIDE = 4;

export const Flag = { beat: 1, restart: 2 } as const;
export const Rate = { none: 0, density: 1, slow: 2, fast: 3 } as const;
export const RecordType = {
  follow: 0,
  grounded: 1,
  elevated: 2,
  bodies: 3,
  density: 4,
  events: 5,
  flow: 6,
} as const;

/** How many predicted numbers each row of a table has, by RecordType. */
export const CHANNELS: readonly number[] = [0, 2, 3, 7, DENSITY_SIDE * DENSITY_SIDE];

/** The high and low four bits of a byte of flow count in these. */
export const FLOW_MPS_PER_UNIT = 0.5;
export const FLOW_RADIANS_PER_UNIT = Math.PI / 8;

export const MAX_TABLE_ROWS = 65_536;
export const MAX_CLIENT_ROWS = 2_097_152;
export const MAX_RECORD_EVENTS = 256;
export const MAX_EVENT_FIELDS = 32;

/** The Exp-Golomb order of each kind of field. */
export const Order = {
  count: 0,
  gap: 2,
  look: 8,
  value: 10,
  step: 2,
  source: 16,
  field: 8,
} as const;
export const ORDER_BITS = 5;
export const CHECKSUM_BITS = 16;

/** One step of the hash of a row or an event. A checksum is the top of the sum of those. */
export function fold(hash: number, word: number): number {
  return Math.imul(((hash << 13) | (hash >>> 19)) ^ word, 0x9e3779b1);
}
