// The tracks that sliding tyres leave. The oldest make way for new ones.
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  DynamicDrawUsage,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Vector3,
} from "three";

const CAPACITY = 2048;
const HALF_WIDTH_M = 0.17;
const LIFT_M = 0.04;
const QUAD = [0, 1, 2, 2, 1, 3];

export class SkidMarks {
  private readonly corners = new BufferAttribute(new Float32Array(CAPACITY * 12), 3).setUsage(
    DynamicDrawUsage,
  );
  private readonly across = new Vector3();
  private next = 0;

  constructor(parent: Object3D) {
    const indices = Array.from(
      { length: CAPACITY * 6 },
      (_, i) => Math.floor(i / 6) * 4 + QUAD[i % 6],
    );
    const geometry = new BufferGeometry().setIndex(indices).setAttribute("position", this.corners);
    const material = new MeshBasicMaterial({
      color: 0x20160c,
      opacity: 0.38,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
      polygonOffset: true,
      polygonOffsetFactor: -2,
    });
    const mesh = new Mesh(geometry, material);
    mesh.frustumCulled = false;
    mesh.renderOrder = -2;
    parent.add(mesh);
  }

  add(from: Vector3, to: Vector3): void {
    const { x, z } = this.across.set(from.z - to.z, 0, to.x - from.x).setLength(HALF_WIDTH_M);
    [from, to].forEach((end, i) => {
      this.corners.setXYZ(this.next * 4 + i * 2, end.x + x, end.y + LIFT_M, end.z + z);
      this.corners.setXYZ(this.next * 4 + i * 2 + 1, end.x - x, end.y + LIFT_M, end.z - z);
    });
    this.corners.needsUpdate = true;
    this.next = (this.next + 1) % CAPACITY;
  }
}
