// Reads bit strings, first bit highest, and the Exp-Golomb codes of the region streams.

/** Bytes that break the format. It never leaves this folder: the Replica counts a desync. */
export class Malformed extends Error {}

/** The window at any bit holds at least this many bits. */
const WINDOW_BITS = 25;

export class BitReader {
  private bytes: Uint8Array = new Uint8Array(0);
  private position = 0;
  private end = 0;

  /** Reads the bytes from `start` up to `end`. */
  open(bytes: Uint8Array, start: number, end: number): void {
    this.bytes = bytes;
    this.position = start * 8;
    this.end = end * 8;
  }

  /** From 1 to 25 bits. */
  bits(count: number): number {
    const value = this.window() >>> (32 - count);
    this.skip(count);
    return value;
  }

  /** An Exp-Golomb code of an order below 32, whose value is below 2^32. */
  code(order: number): number {
    const window = this.window();
    const length = 2 * Math.clz32(window) + order + 1;
    if (length > WINDOW_BITS) return this.longCode(order);
    this.skip(length);
    return (window >>> (32 - length)) - (1 << order);
  }

  signed(order: number): number {
    return unzigzag(this.code(order));
  }

  private longCode(order: number): number {
    let width = order;
    while (this.bits(1) === 0) {
      if (++width > 32) throw new Malformed("A code is longer than 32 bits.");
    }
    let value = 1;
    for (; width > 0; width -= 16) {
      const count = Math.min(width, 16);
      value = value * (1 << count) + this.bits(count);
    }
    value -= 2 ** order;
    if (value > 0xffffffff) throw new Malformed("A code is longer than 32 bits.");
    return value;
  }

  // Past the array's end, a typed array yields undefined, which shifts as zero.
  private window(): number {
    const { bytes, position } = this;
    const at = position >>> 3;
    const word = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
    return word << (position & 7);
  }

  private skip(count: number): void {
    this.position += count;
    if (this.position > this.end) throw new Malformed("A payload is cut short.");
  }
}

/** Maps 0, 1, 2, 3, ... to 0, -1, 1, -2, ... */
export function unzigzag(code: number): number {
  return (code >>> 1) ^ -(code & 1);
}
