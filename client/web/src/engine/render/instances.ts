// A growing table of per-instance numbers, refilled on each frame.
import { DynamicDrawUsage, InstancedBufferAttribute } from "three";

const FIRST_ROWS = 64;

export class InstanceColumn {
  attribute: InstancedBufferAttribute;
  values: Float32Array;
  private readonly filled = { start: 0, count: 0 };

  constructor(private readonly width: number) {
    this.values = new Float32Array(FIRST_ROWS * width);
    this.attribute = this.makeAttribute();
  }

  get capacity(): number {
    return this.attribute.count;
  }

  /** Replaces `attribute`, which the caller must then bind again. */
  grow(): void {
    const values = new Float32Array(this.values.length * 2);
    values.set(this.values);
    this.values = values;
    this.attribute = this.makeAttribute();
  }

  upload(rows: number): void {
    if (rows === 0) return;
    this.filled.count = rows * this.width;
    this.attribute.updateRanges[0] = this.filled;
    this.attribute.needsUpdate = true;
  }

  private makeAttribute(): InstancedBufferAttribute {
    return new InstancedBufferAttribute(this.values, this.width).setUsage(DynamicDrawUsage);
  }
}
