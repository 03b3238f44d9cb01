// Soldiers too far away for a model: one vertex each, all in one draw call.
import {
  BufferGeometry,
  DynamicDrawUsage,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  type Object3D,
  Points,
} from "three";
import { PointStyle, WAIST_M } from "./point_style";

const FIRST_CAPACITY = 1024;
/** x, y, z and a seed. */
const STRIDE = 4;

export class EnemyPoints {
  readonly style = new PointStyle({ declarations: "attribute float seed;", place: "" });
  private readonly geometry = new BufferGeometry();
  private readonly points: Points;
  private positions = new Float32Array(FIRST_CAPACITY * STRIDE);
  private attribute = this.bind();
  private readonly filled = { start: 0, count: 0 };
  private count = 0;

  constructor(parent: Object3D) {
    this.points = new Points(this.geometry, this.style.material);
    this.points.frustumCulled = false;
    this.points.visible = false;
    parent.add(this.points);
  }

  /** Adds one whose feet are there. */
  add(x: number, y: number, z: number, seed: number): void {
    if (this.count * STRIDE === this.positions.length) this.grow();
    const at = this.count++ * STRIDE;
    this.positions[at] = x;
    this.positions[at + 1] = y + WAIST_M;
    this.positions[at + 2] = z;
    this.positions[at + 3] = seed & 1023;
  }

  /** Shows those added since the last flush, in place of those before. */
  flush(): void {
    this.filled.count = this.count * STRIDE;
    this.attribute.updateRanges[0] = this.filled;
    this.attribute.needsUpdate = true;
    this.geometry.setDrawRange(0, this.count);
    this.points.visible = this.count > 0;
    this.count = 0;
  }

  private grow(): void {
    const positions = new Float32Array(this.positions.length * 2);
    positions.set(this.positions);
    this.positions = positions;
    this.geometry.dispose();
    this.attribute = this.bind();
  }

  private bind(): InterleavedBuffer {
    const attribute = new InterleavedBuffer(this.positions, STRIDE).setUsage(DynamicDrawUsage);
    this.geometry
      .setAttribute("position", new InterleavedBufferAttribute(attribute, 3, 0))
      .setAttribute("seed", new InterleavedBufferAttribute(attribute, 1, 3));
    return attribute;
  }
}
