// The enemies that the server only counts, as points that stream through each square of the density
// map. The script writes one instance for a clump of them, and the shader places and moves each.
import { type Density, DENSITY_CELL_M, REGION_M, type View } from "redoubt-client";
import { BufferAttribute, InstancedBufferGeometry, type Object3D, Points } from "three";
import { InstanceColumn } from "../../../engine/render/instances";
import type { HeightAt } from "../../../engine/render/patch";
import { DensityField, type MapSize } from "./density_field";
import { PointStyle, WAIST_M } from "./point_style";

/** More would not make a square look fuller. */
export const MAX_POINTS_PER_SQUARE = 384;
/** Past this many, each point is larger and stands for several enemies. */
export const POINT_BUDGET = 400_000;
const POINTS_PER_CLUMP = 16;
const HALF_M = DENSITY_CELL_M / 2;

const DECLARATIONS = /* glsl */ `
  attribute vec4 site;    // the square's centre on the ground, and the clump's first point
  attribute vec4 shape;   // the ground's slope, and the crowd's lean
  attribute vec4 flow;    // how far the crowd has drifted, and its velocity
  attribute float total;  // the square's points
  uniform vec3 clock;     // seconds since the drift was measured, the time, and a point's growth

  // Four numbers from 0 to 1, which depend only on the square and the point's number in it.
  vec4 scramble(vec2 square, float number) {
    uint key = uint(square.x) * 7919u + uint(square.y) * 3145739u + uint(number) * 104729u;
    uvec4 bits = (uvec4(key) + uvec4(1u, 2u, 3u, 4u) * 0x3c6ef372u) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return vec4(bits >> 8u) / 16777216.0;
  }`;

// Soldiers keep their distance, so points follow the R2 sequence, where random ones would leave gaps.
// One that leaves its square comes back in on the far side, as the neighbour's would. Even in a jam
// each one sways, as a blocked soldier sidesteps.
const PLACE = /* glsl */ `
  float number = site.w + position.x;
  vec4 own = scramble(site.xz, number);
  float seed = own.z * 1024.0;
  vec2 start = scramble(site.xz, 0.0).xy + number * vec2(0.7548777, 0.5698403);
  vec2 share = fract(start + (flow.xy + flow.zw * clock.x) / ${DENSITY_CELL_M.toFixed(1)});
  share = mix(share, step(0.0, shape.zw), abs(shape.zw) * 0.85);
  vec2 sway = sin(clock.y * (1.2 + own.wz) + own.zw * 60.0) * 0.25;
  vec2 offset = (share - 0.5) * ${DENSITY_CELL_M.toFixed(1)} + sway;
  transformed = site.xyz + vec3(offset.x, dot(offset, shape.xy) + ${WAIST_M.toFixed(1)}, offset.y);
  // Near the camera, a point that stood for several would dwarf the models beside it.
  float far = smoothstep(60.0, 300.0, -(modelViewMatrix * vec4(site.xyz, 1.0)).z);
  growth = number < total ? mix(1.0, clock.z, far) : 0.0;`;

export class DensityPoints {
  readonly style: PointStyle;
  /** How many enemies it stands for. */
  enemies = 0;
  private readonly points: Points<InstancedBufferGeometry>;
  private readonly field: DensityField;
  private readonly columns = {
    site: new InstanceColumn(4),
    shape: new InstanceColumn(4),
    flow: new InstanceColumn(4),
    total: new InstanceColumn(1),
  };
  private clumps = 0;
  private readonly clock = Float32Array.of(0, 0, 1);
  private revision = -1;
  private lastTimeS = 0;
  private bounds: View = { minX: 0, minZ: 0, maxX: Infinity, maxZ: Infinity };

  constructor(
    parent: Object3D,
    map: MapSize,
    private readonly heightAt: HeightAt,
  ) {
    this.field = new DensityField(map);
    const uniforms = { clock: { value: this.clock } };
    this.style = new PointStyle({ declarations: DECLARATIONS, place: PLACE, uniforms });
    const numbers = Float32Array.from({ length: POINTS_PER_CLUMP * 3 }, (_, i) =>
      Math.floor(i / 3),
    );
    const geometry = new InstancedBufferGeometry();
    geometry.setAttribute("position", new BufferAttribute(numbers, 3));
    this.points = new Points(geometry, this.style.material);
    this.points.frustumCulled = false;
    this.points.visible = false;
    this.bind();
    parent.add(this.points);
  }

  /** Density covers the whole map, for the minimap. Only the regions round the view get points. */
  lookAt({ minX, minZ, maxX, maxZ }: View): void {
    const before = (m: number) => (Math.floor(m / REGION_M) - 1) * REGION_M;
    const after = (m: number) => (Math.ceil(m / REGION_M) + 1) * REGION_M;
    const bounds = { minX: before(minX), minZ: before(minZ), maxX: after(maxX), maxZ: after(maxZ) };
    if (JSON.stringify(bounds) !== JSON.stringify(this.bounds)) this.revision = -1;
    this.bounds = bounds;
  }

  /** While the time is zero, nothing moves. */
  draw(density: Density, timeS: number): void {
    const stepS = timeS > 0 && this.lastTimeS > 0 ? timeS - this.lastTimeS : 0;
    this.lastTimeS = timeS;
    this.clock[0] += stepS;
    this.clock[1] += stepS;
    if (density.revision === this.revision) return;
    this.revision = density.revision;
    this.field.advance(density, this.clock[0]);
    this.clock[0] = 0;

    this.enemies = 0;
    for (let i = 0; i < density.count; i++) {
      if (this.isNearView(density, i)) this.enemies += density.agents[i];
    }
    // A whole number, so that the points do not change with every count.
    const enemiesPerPoint = Math.ceil(Math.max(1, this.enemies / POINT_BUDGET));
    this.clock[2] = Math.sqrt(enemiesPerPoint);
    this.clumps = 0;
    for (let i = 0; i < density.count; i++) {
      if (!this.isNearView(density, i)) continue;
      const enemies = Math.min(density.agents[i], MAX_POINTS_PER_SQUARE);
      this.addSquare(density, i, Math.ceil(enemies / enemiesPerPoint));
    }
    for (const column of Object.values(this.columns)) column.upload(this.clumps);
    this.points.geometry.instanceCount = this.clumps;
    this.points.visible = this.clumps > 0;
  }

  private isNearView({ centre }: Density, i: number): boolean {
    const { minX, minZ, maxX, maxZ } = this.bounds;
    const x = centre[i * 2];
    const z = centre[i * 2 + 1];
    return x >= minX && x <= maxX && z >= minZ && z <= maxZ;
  }

  /** On a plane that follows the ground, which saves asking for each one's height. */
  private addSquare({ centre, velocity }: Density, i: number, total: number): void {
    const { heightAt, field, columns } = this;
    const x = centre[i * 2];
    const z = centre[i * 2 + 1];
    const y = heightAt(x, z);
    const slopeX = (heightAt(x + HALF_M, z) - heightAt(x - HALF_M, z)) / DENSITY_CELL_M;
    const slopeZ = (heightAt(x, z + HALF_M) - heightAt(x, z - HALF_M)) / DENSITY_CELL_M;
    const square = field.squareAt(x, z);
    const leanX = field.lean(square, "x");
    const leanZ = field.lean(square, "z");
    const { drift } = field;
    for (let first = 0; first < total; first += POINTS_PER_CLUMP) {
      if (this.clumps === columns.total.values.length) this.grow();
      const row = this.clumps++;
      setRow(columns.site, row, x, y, z, first);
      setRow(columns.shape, row, slopeX, slopeZ, leanX, leanZ);
      setRow(
        columns.flow,
        row,
        drift[square * 2],
        drift[square * 2 + 1],
        velocity[i * 2],
        velocity[i * 2 + 1],
      );
      columns.total.values[row] = total;
    }
  }

  private grow(): void {
    this.points.geometry.dispose();
    for (const column of Object.values(this.columns)) column.grow();
    this.bind();
  }

  private bind(): void {
    for (const [name, column] of Object.entries(this.columns)) {
      this.points.geometry.setAttribute(name, column.attribute);
    }
  }
}

function setRow(
  { values }: InstanceColumn,
  row: number,
  a: number,
  b: number,
  c: number,
  d: number,
): void {
  values[row * 4] = a;
  values[row * 4 + 1] = b;
  values[row * 4 + 2] = c;
  values[row * 4 + 3] = d;
}
