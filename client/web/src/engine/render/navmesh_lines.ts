// The edges of the server's navmesh, shown with the diagnostics.
import {
  BufferAttribute,
  BufferGeometry,
  GreaterDepth,
  LessEqualDepth,
  LineBasicMaterial,
  LineSegments,
  type Object3D,
} from "three";

/** An edge is straight and the ground is not. */
const LIFT_M = 0.3;
/** What a tower or a hill hides shows faintly through it. */
const PASSES = [
  { depthFunc: LessEqualDepth, opacity: 0.9 },
  { depthFunc: GreaterDepth, opacity: 0.25 },
];

export class NavmeshLines {
  private readonly passes = PASSES.map(
    (pass) =>
      new LineSegments(
        new BufferGeometry(),
        new LineBasicMaterial({ color: 0x7df9ff, transparent: true, depthWrite: false, ...pass }),
      ),
  );

  constructor(parent: Object3D) {
    for (const lines of this.passes) {
      lines.frustumCulled = lines.visible = false;
      lines.position.y = LIFT_M;
      parent.add(lines);
    }
  }

  /** x, y and z of both ends of each edge. */
  show(xyz: Float32Array): void {
    this.passes[0].geometry.dispose();
    const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(xyz, 3));
    for (const lines of this.passes) {
      lines.geometry = geometry;
      lines.visible = xyz.length > 0;
    }
  }
}
