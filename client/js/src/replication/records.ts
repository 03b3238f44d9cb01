// The outer layer of Snapshot.regions: a byte of flags, then records in order of region and type.

import { Malformed } from "./bits";

/** A record's head is its type, plus this for each region that it lies past the record before. */
const TYPES = 16;

/** A cursor: after next(), its fields describe one record. */
export class RecordReader {
  readonly flags: number;
  region = 0;
  type = -1;
  start = 1;
  end = 1;

  constructor(
    readonly bytes: Uint8Array,
    private readonly regions: number,
  ) {
    this.flags = bytes.length > 0 ? bytes[0] : 0;
  }

  next(): boolean {
    if (this.end >= this.bytes.length) return false;
    this.start = this.end;
    const head = this.varint();
    if (head <= this.type) throw new Malformed("Records are out of order.");
    this.region += Math.floor(head / TYPES);
    this.type = head % TYPES;
    const size = this.varint();
    this.end = this.start + size;
    if (this.region >= this.regions) throw new Malformed("A region is off the map.");
    if (this.end > this.bytes.length) throw new Malformed("A record is cut short.");
    return true;
  }

  private varint(): number {
    let value = 0;
    for (let shift = 0; shift < 28 && this.start < this.bytes.length; shift += 7) {
      const byte = this.bytes[this.start++];
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw new Malformed("A number is cut short or too long.");
  }
}
