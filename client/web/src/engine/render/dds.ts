// Reads the server's .dds files, and decodes their DXT1 blocks for a browser that cannot.

const HEADER_BYTES = 128;
const BLOCK_BYTES = 8;
const MAX_SIDE = 16384;
const DDS = 0x20534444;
const DXT1 = 0x31545844;

export interface Level {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** The mipmaps, largest first. Throws unless the file is DXT1, with all of them down to one texel. */
export function readDds(file: Uint8Array): Level[] {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const word = (index: number) => view.getUint32(index * 4, true);
  if (file.length < HEADER_BYTES || word(0) !== DDS || word(21) !== DXT1) {
    throw new Error("The texture is not a DXT1 file.");
  }
  let [width, height] = [word(4), word(3)];
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE) {
    throw new Error(`A texture cannot be ${width} by ${height}.`);
  }
  const levels = [];
  for (let at = HEADER_BYTES; ;) {
    const end = at + Math.ceil(width / 4) * Math.ceil(height / 4) * BLOCK_BYTES;
    if (end > file.length) throw new Error("The texture is cut off.");
    levels.push({ width, height, data: file.subarray(at, end) });
    if (width === 1 && height === 1) return levels;
    [at, width, height] = [end, Math.max(1, width >> 1), Math.max(1, height >> 1)];
  }
}

/** Red, green, blue and alpha, row by row. */
export function decodeDxt1({ width, height, data }: Level): Uint8Array {
  const pixels = new Uint32Array(width * height);
  const palette = new Uint32Array(4);
  const channels = new Uint8Array(palette.buffer).fill(255);
  for (let top = 0, at = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4, at += BLOCK_BYTES) {
      fillPalette(channels, data[at] | (data[at + 1] << 8), data[at + 2] | (data[at + 3] << 8));
      for (let row = 0; row < 4 && top + row < height; row++) {
        const indices = data[at + 4 + row];
        for (let column = 0; column < 4 && left + column < width; column++) {
          pixels[(top + row) * width + left + column] = palette[(indices >> (2 * column)) & 3];
        }
      }
    }
  }
  return new Uint8Array(pixels.buffer);
}

function fillPalette(channels: Uint8Array, first: number, second: number): void {
  for (let channel = 0; channel < 3; channel++) {
    const a = (channels[channel] = valueOf(first, channel));
    const b = (channels[4 + channel] = valueOf(second, channel));
    channels[8 + channel] = first > second ? (2 * a + b) / 3 : (a + b) / 2;
    channels[12 + channel] = first > second ? (a + 2 * b) / 3 : 0;
  }
}

/** Of RGB 5:6:5. A channel's bits are repeated to make eight. */
function valueOf(colour: number, channel: number): number {
  if (channel === 1) return ((colour >> 3) & 0xfc) | ((colour >> 9) & 3);
  const level = channel === 0 ? colour >> 11 : colour & 31;
  return (level << 3) | (level >> 2);
}
