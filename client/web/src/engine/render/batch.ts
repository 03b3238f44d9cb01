// Any number of copies of one model, in one draw call. Add each copy, then flush.
import { type BufferGeometry, type Color, InstancedMesh, type Matrix4, type Object3D } from "three";
import { InstanceColumn } from "./instances";
import { modelMaterial, type Rigging, shadowMaterial } from "./models/material";

const RIGGING: Rigging = {
  declarations: "attribute vec3 livery; attribute vec3 state;",
  before: "paint = livery; motion = state.x; turn = state.y; burnt = state.z;",
};
const SEE_THROUGH = { transparent: true, opacity: 0.8 };
const STYLES = {
  solid: modelMaterial(RIGGING),
  ghostly: modelMaterial(RIGGING, { ...SEE_THROUGH, emissive: 0x405060 }),
  refused: modelMaterial(RIGGING, { ...SEE_THROUGH, color: 0xff3020, emissive: 0xb01008 }),
};
const SHADOW = shadowMaterial(RIGGING);

export class Batch {
  private readonly mesh: InstancedMesh;
  private readonly matrices = new InstanceColumn(16);
  private readonly liveries = new InstanceColumn(3);
  private readonly states = new InstanceColumn(3);
  private count = 0;

  constructor(parent: Object3D, model: BufferGeometry, style: keyof typeof STYLES = "solid") {
    this.mesh = new InstancedMesh(model, STYLES[style], 0);
    this.mesh.castShadow = this.mesh.receiveShadow = style === "solid";
    this.mesh.customDepthMaterial = SHADOW;
    this.mesh.frustumCulled = false;
    this.bind();
    parent.add(this.mesh);
  }

  /** Adds an upright copy, whose +z is turned to (sin yaw, 0, cos yaw). */
  stand(x: number, y: number, z: number, yaw = 0, scale = 1): this {
    const at = this.add();
    const m = this.matrices.values;
    const sin = Math.sin(yaw) * scale;
    const cos = Math.cos(yaw) * scale;
    m[at + 1] = m[at + 3] = m[at + 4] = m[at + 6] = m[at + 7] = m[at + 9] = m[at + 11] = 0;
    m[at] = m[at + 10] = cos;
    m[at + 2] = -sin;
    m[at + 5] = scale;
    m[at + 8] = sin;
    m[at + 12] = x;
    m[at + 13] = y;
    m[at + 14] = z;
    m[at + 15] = 1;
    return this;
  }

  /** Adds a copy in any pose. */
  place(matrix: Matrix4): this {
    const at = this.add();
    matrix.toArray(this.matrices.values, at);
    return this;
  }

  /**
   * Colours the last copy's painted parts, moves its moving ones by `motion` (from -1 to 1), turns
   * its turret by `turn` radians, and blackens it by `burnt` (from 0 to 1).
   */
  paint(colour: Color, motion = 0, turn = 0, burnt = 0): void {
    const at = (this.count - 1) * 3;
    const states = this.states.values;
    colour.toArray(this.liveries.values, at);
    states[at] = motion;
    states[at + 1] = turn;
    states[at + 2] = burnt;
  }

  /** Shows the copies added since the last flush, in place of those before. */
  flush(): void {
    this.matrices.upload(this.count);
    this.liveries.upload(this.count);
    this.states.upload(this.count);
    this.mesh.count = this.count;
    this.mesh.visible = this.count > 0;
    this.count = 0;
  }

  private add(): number {
    if (this.count === this.matrices.capacity) {
      // Frees the old buffers on the GPU. The new ones go there when next drawn.
      this.mesh.dispose();
      this.mesh.geometry.dispose();
      this.matrices.grow();
      this.liveries.grow();
      this.states.grow();
      this.bind();
    }
    return this.count++ * 16;
  }

  private bind(): void {
    this.mesh.instanceMatrix = this.matrices.attribute;
    this.mesh.geometry
      .setAttribute("livery", this.liveries.attribute)
      .setAttribute("state", this.states.attribute);
  }
}
