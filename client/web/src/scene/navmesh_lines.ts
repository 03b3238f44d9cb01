// The edges of the server's navmesh, for those who want to see how the horde finds its way.
import {
  BufferAttribute,
  BufferGeometry,
  LineBasicMaterial,
  LineSegments,
  type Object3D,
} from "three";

export class NavmeshLines {
  private readonly lines = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ color: 0x7df9ff, transparent: true, opacity: 0.8, depthTest: false }),
  );

  constructor(parent: Object3D) {
    this.lines.frustumCulled = this.lines.visible = false;
    parent.add(this.lines);
  }

  /** x, y and z of both ends of each edge. */
  show(xyz: Float32Array): void {
    this.lines.geometry.dispose();
    this.lines.geometry = new BufferGeometry().setAttribute(
      "position",
      new BufferAttribute(xyz, 3),
    );
    this.lines.visible = xyz.length > 0;
  }
}
