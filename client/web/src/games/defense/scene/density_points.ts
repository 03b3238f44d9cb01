// The enemies that the server only counts: each square of the density map gets that many points.
import { type Density, DENSITY_CELL_M, REGION_M, type View } from "redoubt-client";
import type { Object3D } from "three";
import { hash } from "../../../engine/render/noise";
import type { HeightAt } from "../../../engine/render/patch";
import { EnemyPoints } from "./enemy_points";

/** More would not make a square look fuller. */
export const MAX_POINTS_PER_SQUARE = 192;
const PATTERNS = 4096;
const HALF_M = DENSITY_CELL_M / 2;

/** Offsets from a square's centre. Each square reads from its own start, so its points stay put. */
const SCATTER = Float32Array.from(
  { length: (PATTERNS + MAX_POINTS_PER_SQUARE) * 2 },
  (_, i) => (hash(i, 21) - 0.5) * DENSITY_CELL_M,
);

export class DensityPoints {
  readonly points: EnemyPoints;
  /** How many enemies it stands for. */
  enemies = 0;
  private revision = -1;
  private bounds: View = { minX: 0, minZ: 0, maxX: Infinity, maxZ: Infinity };

  constructor(
    parent: Object3D,
    private readonly heightAt: HeightAt,
  ) {
    this.points = new EnemyPoints(parent);
  }

  /** Density covers the whole map, for the minimap. Only the regions round the view get points. */
  lookAt({ minX, minZ, maxX, maxZ }: View): void {
    const before = (m: number) => (Math.floor(m / REGION_M) - 1) * REGION_M;
    const after = (m: number) => (Math.ceil(m / REGION_M) + 1) * REGION_M;
    const bounds = { minX: before(minX), minZ: before(minZ), maxX: after(maxX), maxZ: after(maxZ) };
    if (JSON.stringify(bounds) !== JSON.stringify(this.bounds)) this.revision = -1;
    this.bounds = bounds;
  }

  draw({ revision, count, centre, agents }: Density): void {
    if (revision === this.revision) return;
    this.revision = revision;
    this.enemies = 0;
    const { minX, minZ, maxX, maxZ } = this.bounds;
    for (let i = 0; i < count; i++) {
      const x = centre[i * 2];
      const z = centre[i * 2 + 1];
      if (x < minX || x > maxX || z < minZ || z > maxZ) continue;
      this.scatter(x, z, Math.min(agents[i], MAX_POINTS_PER_SQUARE));
      this.enemies += agents[i];
    }
    this.points.flush();
  }

  /** On a plane that follows the ground, which saves asking for each one's height. */
  private scatter(x: number, z: number, count: number): void {
    const { heightAt, points } = this;
    const y = heightAt(x, z);
    const slopeX = (heightAt(x + HALF_M, z) - heightAt(x - HALF_M, z)) / DENSITY_CELL_M;
    const slopeZ = (heightAt(x, z + HALF_M) - heightAt(x, z - HALF_M)) / DENSITY_CELL_M;
    const first = Math.floor(hash(x, z) * PATTERNS);
    for (let i = first; i < first + count; i++) {
      const dx = SCATTER[i * 2];
      const dz = SCATTER[i * 2 + 1];
      points.add(x + dx, y + dx * slopeX + dz * slopeZ, z + dz, i);
    }
  }
}
