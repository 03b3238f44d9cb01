// The receiving end of one table: rows by id in one typed array, advanced by frames.

import { type BitReader, Malformed } from "./bits";
import { CHECKSUM_BITS, fold, Order, ORDER_BITS } from "./format";

/** Where a row keeps what. Its steps follow its values. */
export const Column = { id: 0, look: 1, slot: 2, values: 3 } as const;
/** The slot of a row that has just arrived. The table's owner gives it another. */
export const NO_SLOT = -1;

let arrivals: Int32Array = new Int32Array(0);

function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const larger = new Int32Array(Math.max(length, array.length * 2));
  larger.set(array);
  return larger;
}

export class Table {
  rows: Int32Array = new Int32Array(0);
  count = 0;
  readonly stride: number;
  private broken = false;

  /** `release` is told the slot of each row that leaves. */
  constructor(
    readonly channels: number,
    private readonly release: (slot: number) => void,
  ) {
    this.stride = Column.values + 2 * channels;
  }

  /** A bad frame throws Malformed. The table then stays empty, since later frames build on it. */
  apply(bits: BitReader, maxRows: number): void {
    if (this.broken) return;
    try {
      this.readRemovals(bits);
      this.readMotion(bits);
      this.readLooks(bits);
      this.readArrivals(bits, maxRows);
      if (bits.bits(CHECKSUM_BITS) !== this.checksum()) throw new Malformed("A checksum differs.");
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    for (let row = 0; row < this.count; row++) this.releaseRow(row);
    this.rows = new Int32Array(0);
    this.count = 0;
    this.broken = true;
  }

  private releaseRow(row: number): void {
    const at = row * this.stride + Column.slot;
    if (this.rows[at] !== NO_SLOT) this.release(this.rows[at]);
    this.rows[at] = NO_SLOT;
  }

  /** The row after `previous` in a list of rows. */
  private nextRow(bits: BitReader, previous: number): number {
    const row = previous + 1 + bits.code(Order.gap);
    if (row >= this.count) throw new Malformed("A list names a row that is not there.");
    return row;
  }

  // Rows move only once the whole list has been read, so that a failure releases none twice.
  private readRemovals(bits: BitReader): void {
    const { rows, stride } = this;
    const removed: number[] = [];
    for (let left = bits.code(Order.count), row = -1; left > 0; left--) {
      row = this.nextRow(bits, row);
      this.releaseRow(row);
      removed.push(row);
    }
    for (let i = 0; i < removed.length; i++) {
      const end = i + 1 < removed.length ? removed[i + 1] : this.count;
      rows.copyWithin((removed[i] - i) * stride, (removed[i] + 1) * stride, end * stride);
    }
    this.count -= removed.length;
  }

  private readMotion(bits: BitReader): void {
    const { rows, stride, channels, count } = this;
    const listed = bits.bits(1) === 1;
    const order = bits.code(Order.count);
    if (order >= 1 << ORDER_BITS) throw new Malformed("An order is too high.");
    for (let left = listed ? bits.code(Order.count) : count, row = -1; left > 0; left--) {
      row = listed ? this.nextRow(bits, row) : row + 1;
      const steps = row * stride + Column.values + channels;
      for (let c = 0; c < channels; c++) rows[steps + c] += bits.signed(order);
    }
    for (let values = Column.values; values < count * stride; values += stride) {
      for (let c = 0; c < channels; c++) rows[values + c] += rows[values + channels + c];
    }
  }

  private readLooks(bits: BitReader): void {
    for (let left = bits.code(Order.count), row = -1; left > 0; left--) {
      row = this.nextRow(bits, row);
      this.rows[row * this.stride + Column.look] = bits.code(Order.look);
    }
  }

  private readArrivals(bits: BitReader, maxRows: number): void {
    const { stride, channels } = this;
    const count = bits.code(Order.count);
    if (count === 0) return;
    if (this.count + count > maxRows) throw new Malformed("There are too many rows.");
    const order = bits.bits(ORDER_BITS);
    arrivals = withRoom(arrivals, count * stride);
    for (let at = 0, id = -1; at < count * stride; at += stride) {
      id += 1 + bits.code(order);
      if (id > 0xffffffff) throw new Malformed("An id is too high.");
      arrivals[at + Column.id] = id;
      arrivals[at + Column.look] = bits.code(Order.look);
      arrivals[at + Column.slot] = NO_SLOT;
      for (let c = 0; c < channels; c++) {
        arrivals[at + Column.values + c] = bits.signed(Order.value);
        arrivals[at + Column.values + channels + c] = bits.signed(Order.step);
      }
    }
    this.mergeArrivals(count);
  }

  // Works from the back, so it leaves the older ids alone.
  private mergeArrivals(count: number): void {
    const { stride } = this;
    const rows = (this.rows = withRoom(this.rows, (this.count + count) * stride));
    let kept = this.count;
    for (let waiting = count; waiting > 0; waiting--) {
      const from = (waiting - 1) * stride;
      const id = arrivals[from + Column.id] >>> 0;
      const end = kept;
      while (kept > 0 && rows[(kept - 1) * stride + Column.id] >>> 0 > id) kept--;
      if (kept < end) rows.copyWithin((kept + waiting) * stride, kept * stride, end * stride);
      for (let i = 0; i < stride; i++) rows[kept * stride + from + i] = arrivals[from + i];
    }
    this.count += count;
  }

  private checksum(): number {
    const { rows, stride, channels, count } = this;
    let sum = 0;
    for (let at = 0; at < count * stride; at += stride) {
      let hash = fold(fold(0, rows[at + Column.id]), rows[at + Column.look]);
      for (let value = at + Column.values, c = 0; c < channels; c++) {
        hash = fold(hash, (rows[value + c] + (rows[value + channels + c] << 16)) | 0);
      }
      sum = (sum + hash) | 0;
    }
    return sum >>> (32 - CHECKSUM_BITS);
  }
}
