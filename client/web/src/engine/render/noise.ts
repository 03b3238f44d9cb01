// Repeatable randomness for decoration, so that every player sees the same map.
import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  RepeatWrapping,
} from "three";

const TEXTURE_SIDE = 256;

/** From 0 to 1, for two whole numbers. */
export function hash(a: number, b: number): number {
  let bits = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b + 0x9e37, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits >>> 8) / 2 ** 24;
}

/** From 0 to 1, with about one feature per unit. It repeats after `period` units. */
export function smoothNoise(x: number, y: number, seed: number, period = 4096): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const corner = (right: number, down: number) =>
    hash(((column + right) % period) + seed * 8191, (row + down) % period);
  const u = MathUtils.smoothstep(x - column, 0, 1);
  return MathUtils.lerp(
    MathUtils.lerp(corner(0, 0), corner(1, 0), u),
    MathUtils.lerp(corner(0, 1), corner(1, 1), u),
    MathUtils.smoothstep(y - row, 0, 1),
  );
}

/** A tile whose four channels are unrelated clouds. */
export function noiseTexture(): DataTexture {
  const texels = new Uint8ClampedArray(TEXTURE_SIDE * TEXTURE_SIDE * 4);
  for (let i = 0; i < texels.length; i++) {
    const u = ((i >> 2) % TEXTURE_SIDE) / TEXTURE_SIDE;
    const v = Math.floor((i >> 2) / TEXTURE_SIDE) / TEXTURE_SIDE;
    let value = 0.5;
    for (let period = 8, weight = 0.5; period <= 128; period *= 2, weight *= 0.62) {
      value += (smoothNoise(u * period, v * period, period + (i & 3), period) - 0.5) * weight;
    }
    texels[i] = value * 255;
  }
  const texture = new DataTexture(new Uint8Array(texels.buffer), TEXTURE_SIDE, TEXTURE_SIDE);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}
