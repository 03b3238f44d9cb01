// The map's baked texture on the GPU. Until it comes, or if none does, the shaders paint the ground.
import type { GameMap } from "redoubt-client";
import {
  CompressedTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RGB_S3TC_DXT1_Format,
  type Texture,
} from "three";
import { fetchGround } from "../net/ground_download";
import { decodeDxt1, type Level, readDds } from "./dds";

const FADE_S = 0.5;
/** Decoded, a texture takes eight times the memory. */
const MAX_DECODED_SIDE = 2048;

/** What a renderer can take, and is worth giving it. */
export interface TextureLimits {
  readonly dxt1: boolean;
  readonly maxSide: number;
  readonly anisotropy: number;
}

export class GroundTexture {
  readonly uniforms = {
    baked: { value: null as Texture | null },
    baked_share: { value: 0 },
    baked_texel_m: { value: 0 },
    baked_is_photo: { value: 0 },
  };

  async load(
    game: string,
    map: GameMap,
    { dxt1, maxSide, anisotropy }: TextureLimits,
  ): Promise<void> {
    const file = await fetchGround(game, map, dxt1 ? maxSide : Math.min(maxSide, MAX_DECODED_SIDE));
    if (!file) return;
    const levels = readDds(file.dds);
    const { width, height } = levels[0];
    // Its values stay as they are, for the shader to decode: sRGB would need another extension.
    const texture = dxt1
      ? new CompressedTexture(levels, width, height, RGB_S3TC_DXT1_Format)
      : decoded(levels[0]);
    texture.magFilter = LinearFilter;
    texture.minFilter = LinearMipmapLinearFilter;
    texture.anisotropy = anisotropy;
    texture.needsUpdate = true;
    this.uniforms.baked.value = texture;
    this.uniforms.baked_texel_m.value = Math.max(map.sizeX / width, map.sizeZ / height);
    this.uniforms.baked_is_photo.value = Number(!file.painted);
  }

  update(stepS: number): void {
    const { baked, baked_share: share } = this.uniforms;
    if (baked.value) share.value = Math.min(1, share.value + stepS / FADE_S);
  }
}

function decoded(level: Level): Texture {
  const texture = new DataTexture(decodeDxt1(level), level.width, level.height);
  texture.generateMipmaps = true;
  return texture;
}
