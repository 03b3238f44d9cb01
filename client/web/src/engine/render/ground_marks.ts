// The marks that a match leaves on the ground: trodden paths and scorches.
import type { Agents, GameMap, Point } from "redoubt-client";
import { DataTexture, LinearFilter, RGFormat } from "three";

const MAX_SIDE = 1024;
const TEXEL_M = 0.6;
const TREAD_PERIOD_S = 0.25;
const TREAD = 9;
const TRODDEN = 0;
const SCORCHED = 1;

export class GroundMarks {
  readonly texture: DataTexture;
  /** The side of the square that the texture covers. */
  readonly sideM: number;
  private readonly side: number;
  private readonly texels: Uint8ClampedArray;
  private sinceTreadS = 0;

  constructor(map: GameMap) {
    this.sideM = Math.max(map.sizeX, map.sizeZ);
    this.side = Math.min(MAX_SIDE, Math.ceil(this.sideM / TEXEL_M));
    this.texels = new Uint8ClampedArray(this.side * this.side * 2);
    this.texture = new DataTexture(
      new Uint8Array(this.texels.buffer),
      this.side,
      this.side,
      RGFormat,
    );
    this.texture.magFilter = this.texture.minFilter = LinearFilter;
    this.texture.needsUpdate = true;
  }

  /** A `strength` of 1 leaves bare earth at the centre. */
  trample(at: Point, radiusM: number, strength: number): void {
    this.stamp(TRODDEN, at, radiusM, 255 * strength);
  }

  /** `strength` is 1 for a shell. */
  scorch(at: Point, radiusM: number, strength: number): void {
    if (radiusM > 0) this.stamp(SCORCHED, at, radiusM, 70 * strength);
  }

  update({ count, position }: Agents, stepS: number): void {
    this.sinceTreadS += stepS;
    if (this.sinceTreadS < TREAD_PERIOD_S || count === 0) return;
    const tread = (TREAD * this.sinceTreadS) / TREAD_PERIOD_S;
    const perM = this.side / this.sideM;
    for (let i = 0; i < count; i++) {
      const column = Math.floor(position[i * 3] * perM);
      const row = Math.floor(position[i * 3 + 2] * perM);
      this.texels[(row * this.side + column) * 2 + TRODDEN] += tread;
    }
    this.sinceTreadS = 0;
    this.texture.needsUpdate = true;
  }

  private stamp(channel: number, at: Point, radiusM: number, strength: number): void {
    const perM = this.side / this.sideM;
    const x = at.x * perM - 0.5;
    const z = at.z * perM - 0.5;
    const radius = radiusM * perM;
    const lastRow = Math.min(this.side - 1, z + radius);
    const lastColumn = Math.min(this.side - 1, x + radius);
    for (let row = Math.max(0, Math.ceil(z - radius)); row <= lastRow; row++) {
      for (let column = Math.max(0, Math.ceil(x - radius)); column <= lastColumn; column++) {
        const share = Math.max(0, 1 - Math.hypot(column - x, row - z) / radius);
        this.texels[(row * this.side + column) * 2 + channel] += share * strength;
      }
    }
  }
}
