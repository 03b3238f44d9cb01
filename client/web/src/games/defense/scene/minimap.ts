// The map from above as pixels, north up: the ground, and what stands and walks on it.
import { type Agents, type Bodies, type Density, DENSITY_CELL_M, type Point } from "redoubt-client";
import { Role } from "redoubt-client/defense";
import { Color, MathUtils } from "three";
import { ownerColour } from "../../../engine/render/palette";
import type { Terrain } from "../../../engine/render/terrain";
import type { Theme } from "../../../engine/render/themes";
import type { DefenseState } from "../state";
import { ENEMY, HOME, ROUTE } from "./palette";
import { drape, type Way } from "./routes";

/** More than the panel ever takes on the page, which scales it down to fit. */
const LONG_SIDE_PX = 256;
/** A sample of a larger horde covers much the same pixels. */
const MAX_DOTS = 4000;
/** The ground is dimmed, so that what is on it stands out. */
const GROUND_SHADE = 0.45;
const OUTLINE = 0x101014;

/** How far a pixel is from the middle of a mark, by the measure that gives the mark its shape. */
type Shape = (across: number, down: number) => number;
const DISC: Shape = Math.hypot;
const DIAMOND: Shape = (across, down) => Math.abs(across) + Math.abs(down);

export class Minimap {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and alpha, row by row. */
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  private readonly perM: number;
  private readonly ground: Uint8ClampedArray;
  private backdrop: Uint8ClampedArray;

  constructor(
    private readonly terrain: Terrain,
    theme: Theme,
  ) {
    const { sizeX, sizeZ } = terrain.map;
    this.perM = LONG_SIDE_PX / Math.max(sizeX, sizeZ);
    this.width = Math.max(1, Math.round(sizeX * this.perM));
    this.height = Math.max(1, Math.round(sizeZ * this.perM));
    this.pixels = new Uint8ClampedArray(this.width * this.height * 4).fill(255);
    this.paintGround(theme);
    this.backdrop = this.ground = this.pixels.slice();
  }

  showRoutes(ways: readonly Way[]): void {
    this.pixels.set(this.ground);
    for (const { points } of ways) {
      for (const { x, z } of drape(this.terrain, points)) this.dot(x, z, 2, ROUTE);
    }
    this.backdrop = this.pixels.slice();
  }

  paint(state: DefenseState, enemies: Agents, bodies: Bodies, density: Density): void {
    const { base, spawns, cellM } = this.terrain.map;
    this.pixels.set(this.backdrop);
    for (let i = 0; i < density.count; i++) {
      const sidePx = Math.min(
        DENSITY_CELL_M * this.perM + 1,
        2 + 1.5 * Math.sqrt(density.agents[i]),
      );
      this.dot(density.centre[i * 2], density.centre[i * 2 + 1], sidePx, ENEMY);
    }
    const every = Math.ceil(enemies.count / MAX_DOTS);
    for (let i = 0; i < enemies.count; i += every) {
      this.dot(enemies.position[i * 3], enemies.position[i * 3 + 2], 3, ENEMY);
    }
    for (let i = 0; i < bodies.count; i++) {
      if (bodies.role[i] !== Role.vehicle) continue;
      this.dot(bodies.position[i * 3], bodies.position[i * 3 + 2], 5, ENEMY);
    }
    for (const { cellX, cellZ, owner } of state.structures) {
      const colour = ownerColour(state.match.roster, owner);
      this.dot(
        (cellX + 0.5) * cellM,
        (cellZ + 0.5) * cellM,
        Math.max(3, cellM * this.perM),
        colour,
      );
    }
    for (const spawn of spawns) {
      this.mark(spawn, DISC, 7, 0xffffff);
      this.mark(spawn, DISC, 5, ENEMY);
    }
    this.mark(base, DIAMOND, 12, OUTLINE);
    this.mark(base, DIAMOND, 9, HOME);
  }

  private paintGround(theme: Theme): void {
    const { terrain, perM } = this;
    const [low, high] = [new Color(theme.ground[0]), new Color(theme.ground[2])];
    const spanM = Math.max(12, terrain.highestM - terrain.lowestM);
    const colour = new Color();
    for (let i = 0; i < this.width * this.height; i++) {
      const x = ((i % this.width) + 0.5) / perM;
      const z = (Math.floor(i / this.width) + 0.5) / perM;
      const y = terrain.surfaceAt(x, z);
      const lit = MathUtils.clamp(1 + (y - terrain.surfaceAt(x - 2, z - 2)) * 0.3, 0.4, 1.5);
      colour
        .lerpColors(low, high, (y - terrain.lowestM) / spanM)
        .multiplyScalar(lit * GROUND_SHADE);
      this.dot(x, z, 1, colour.getHex());
    }
    const rock = colour
      .set(theme.rock[0])
      .multiplyScalar(GROUND_SHADE / 2)
      .getHex();
    for (const { min, max } of terrain.map.blocks) {
      this.fill(min.x * perM, min.z * perM, (max.x - min.x) * perM, (max.z - min.z) * perM, rock);
    }
  }

  private mark({ x, z }: Point, shape: Shape, radiusPx: number, colour: number): void {
    const [column, row] = [Math.floor(x * this.perM), Math.floor(z * this.perM)];
    for (let down = -radiusPx; down <= radiusPx; down++) {
      for (let across = -radiusPx; across <= radiusPx; across++) {
        if (shape(across, down) < radiusPx) this.fill(column + across, row + down, 1, 1, colour);
      }
    }
  }

  private dot(x: number, z: number, sidePx: number, colour: number): void {
    this.fill(x * this.perM - sidePx / 2, z * this.perM - sidePx / 2, sidePx, sidePx, colour);
  }

  private fill(left: number, top: number, width: number, height: number, colour: number): void {
    const { pixels } = this;
    const right = Math.min(this.width, Math.round(left + Math.max(1, width)));
    const bottom = Math.min(this.height, Math.round(top + Math.max(1, height)));
    for (let row = Math.max(0, Math.round(top)); row < bottom; row++) {
      for (let column = Math.max(0, Math.round(left)); column < right; column++) {
        const at = (row * this.width + column) * 4;
        pixels[at] = colour >> 16;
        pixels[at + 1] = (colour >> 8) & 255;
        pixels[at + 2] = colour & 255;
      }
    }
  }
}
