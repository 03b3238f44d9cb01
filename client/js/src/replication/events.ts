// Reads one region's events in one snapshot.

import { type BitReader, Malformed, unzigzag } from "./bits";
import {
  CHECKSUM_BITS,
  fold,
  Order,
  MAX_EVENT_FIELDS,
  MAX_RECORD_EVENTS,
  METRES_PER_UNIT,
} from "./format";
import type { GameEvent } from "./types";

export function readEvents(
  bits: BitReader,
  now: number,
  centreX: number,
  centreZ: number,
): GameEvent[] {
  let hash = 0;
  const take = (order: number, most = Infinity): number => {
    const value = bits.code(order);
    if (value > most) throw new Malformed("An event is out of range.");
    hash = fold(hash, value);
    return value;
  };

  const events: GameEvent[] = [];
  let sum = 0;
  for (let left = take(Order.count, MAX_RECORD_EVENTS); left > 0; left--) {
    hash = 0;
    const tick = now - take(Order.count, now);
    const kind = take(Order.count, 255);
    const source = take(Order.source);
    const fields = Array.from(
      { length: take(Order.count, MAX_EVENT_FIELDS) },
      () => unzigzag(take(Order.field)) * METRES_PER_UNIT,
    );
    const field = (index: number): number => fields.at(index) ?? 0;
    const to = { x: centreX + field(0), y: field(2), z: centreZ + field(1) };
    const from = { x: to.x + field(4), y: to.y + field(6), z: to.z + field(5) };
    events.push({ tick, kind, source, from, to, radius: field(3) });
    sum = (sum + hash) | 0;
  }
  if (bits.bits(CHECKSUM_BITS) !== sum >>> (32 - CHECKSUM_BITS)) {
    throw new Malformed("A checksum differs.");
  }
  return events;
}
