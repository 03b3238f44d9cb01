// A picture of the map for the shaders: where nothing may be built, and where frost lies.
import type { GameMap } from "redoubt-client";
import { DataTexture, LinearFilter, MathUtils, RGFormat } from "three";

const MAX_SIDE = 2048;
const NO_BUILD = 0;
const FROST = 1;

export interface Aura {
  readonly x: number;
  readonly z: number;
  readonly radiusM: number;
}

export class ZoneTexture {
  readonly uniforms;
  private readonly texelM: number;
  private readonly side: number;
  private readonly texels: Uint8Array;
  private auras: readonly Aura[] = [];

  /** A texel is a cell of the build grid, unless the map is vast. */
  constructor({ sizeX, sizeZ, cellM }: GameMap) {
    this.texelM = Math.max(cellM, Math.max(sizeX, sizeZ) / MAX_SIDE);
    this.side = Math.ceil(Math.max(sizeX, sizeZ) / this.texelM);
    this.texels = new Uint8Array(this.side * this.side * 2);
    const texture = new DataTexture(this.texels, this.side, this.side, RGFormat);
    texture.magFilter = texture.minFilter = LinearFilter;
    texture.needsUpdate = true;
    this.uniforms = { zones: { value: texture }, zones_side_m: { value: this.side * this.texelM } };
  }

  markNoBuild(boxes: GameMap["noBuild"]): void {
    for (const { min, max } of boxes) {
      this.cover(min.x, min.z, max.x, max.z, (at) => (this.texels[at + NO_BUILD] = 255));
    }
    this.uniforms.zones.value.needsUpdate = true;
  }

  freeze(auras: readonly Aura[]): void {
    if (JSON.stringify(auras) === JSON.stringify(this.auras)) return;
    const { texels, texelM } = this;
    for (const { x, z, radiusM: r } of this.auras) {
      this.cover(x - r, z - r, x + r, z + r, (at) => (texels[at + FROST] = 0));
    }
    for (const { x, z, radiusM: r } of auras) {
      this.cover(x - r, z - r, x + r, z + r, (at, atX, atZ) => {
        const depth = MathUtils.clamp((r - Math.hypot(atX - x, atZ - z)) / texelM, 0, 1);
        texels[at + FROST] = Math.max(texels[at + FROST], depth * 255);
      });
    }
    this.auras = auras;
    this.uniforms.zones.value.needsUpdate = true;
  }

  /** Visits the texels whose centres are in a rectangle. */
  private cover(
    minX: number,
    minZ: number,
    maxX: number,
    maxZ: number,
    visit: (at: number, x: number, z: number) => unknown,
  ): void {
    const { side, texelM } = this;
    const first = (m: number) => Math.max(0, Math.ceil(m / texelM - 0.5));
    const last = (m: number) => Math.min(side - 1, Math.floor(m / texelM - 0.5));
    for (let row = first(minZ); row <= last(maxZ); row++) {
      for (let column = first(minX); column <= last(maxX); column++) {
        visit((row * side + column) * 2, (column + 0.5) * texelM, (row + 0.5) * texelM);
      }
    }
  }
}
