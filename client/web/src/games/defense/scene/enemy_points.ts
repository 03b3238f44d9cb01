// Soldiers too far away for a model: one vertex each, all in one draw call.
import {
  BufferGeometry,
  DynamicDrawUsage,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  type Object3D,
  Points,
  PointsMaterial,
} from "three";
import type { Walker } from "./models/walkers";
import { ENEMY } from "./palette";

/** In three.js's units, which make it about as large on screen as a soldier's model. */
const SIZE = 2.8;
const SOLDIER_M = 1.7;
const WAIST_M = 0.9;
const FIRST_CAPACITY = 1024;
/** x, y, z and a seed. */
const STRIDE = 4;

// Round, lit from above and each of its own shade, or a dense crowd would be one flat patch of colour.
const SHADE = /* glsl */ `
  if (distance(gl_PointCoord, vec2(0.5)) > 0.6) discard;
  diffuseColor.rgb *= mix(1.0, 0.05, gl_PointCoord.y) * shade;`;

export class EnemyPoints {
  /** Past this distance a point stops shrinking. */
  readonly trueSizeM = { value: 1 };
  private readonly geometry = new BufferGeometry();
  private readonly material = new PointsMaterial({ color: ENEMY, size: SIZE });
  private readonly points: Points;
  private positions = new Float32Array(FIRST_CAPACITY * STRIDE);
  private attribute = this.bind();
  private readonly filled = { start: 0, count: 0 };
  private count = 0;

  constructor(parent: Object3D) {
    const { material } = this;
    material.onBeforeCompile = (shader) => {
      shader.uniforms.true_size_m = this.trueSizeM;
      shader.vertexShader = shader.vertexShader
        .replace(
          "#include <common>",
          "$&\nuniform float true_size_m; attribute float seed; varying float shade;",
        )
        .replace(
          "#include <fog_vertex>",
          `$&
          gl_PointSize = max(1.0, gl_PointSize * max(1.0, -mvPosition.z / true_size_m));
          shade = 0.45 + 0.7 * fract(seed * 0.618);`,
        );
      shader.fragmentShader = shader.fragmentShader
        .replace("#include <common>", "$&\nvarying float shade;")
        .replace("#include <color_fragment>", SHADE);
    };
    this.points = new Points(this.geometry, material);
    this.points.frustumCulled = false;
    this.points.visible = false;
    parent.add(this.points);
  }

  /** They all look alike, so they take after one kind of walker. */
  resemble({ colour, heightM }: Walker): void {
    this.material.color.set(colour);
    this.material.size = SIZE * Math.sqrt(heightM / SOLDIER_M);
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
