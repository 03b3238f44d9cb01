// Lines of marching arrows along the enemy's ways to the base.
import type { Point } from "redoubt-client";
import {
  BufferGeometry,
  Color,
  CustomBlending,
  DoubleSide,
  Float32BufferAttribute,
  GreaterDepth,
  LessEqualDepth,
  Mesh,
  type Object3D,
  OneFactor,
  ShaderMaterial,
  Vector3,
} from "three";
import type { Terrain } from "../../../engine/render/terrain";
import { siteAt } from "../build_grid";

export interface Way {
  readonly points: readonly Point[];
}

/** Routes are drawn after the ground and what stands on it. Anything drawn later covers them. */
export const ROUTE_ORDER = 1;

const STEP_M = 1;
/** Of each route. A longer one takes longer steps. */
const MAX_STEPS = 2000;
/** A stretch that something hides shows through it by this much. */
const HIDDEN_OPACITY = 0.16;

const VERTEX = /* glsl */ `
  attribute vec4 course;  // the direction to the right, the side, and the distance to the end
  varying vec2 at;
  void main() {
    // From afar it keeps its width on screen.
    float half_m = max(0.42, distance(position, cameraPosition) * 0.0042);
    vec3 edge = position + vec3(course.x, 0.0, course.y) * course.z * half_m;
    vec4 corner = viewMatrix * vec4(edge, 1.0);
    corner.xyz *= 1.0 - 2.0 * half_m / length(corner.xyz);
    gl_Position = projectionMatrix * corner;
    at = course.zw;
  }`;

const FRAGMENT = /* glsl */ `
  uniform vec3 colour;
  uniform float opacity;
  uniform float time_s;
  varying vec2 at;
  void main() {
    float phase = (at.y - abs(at.x) * 0.55) / 2.0 + time_s;
    float blur = max(fwidth(phase), 1e-5);
    float arrow = 1.0 - smoothstep(-1.0, 1.0, (abs(fract(phase) - 0.5) - 0.17) / blur);
    float cover = mix(0.45, 1.0, arrow) * (1.0 - smoothstep(0.8, 1.0, abs(at.x)));
    gl_FragColor = linearToOutputTexel(vec4(colour * mix(0.04, 1.0, arrow), cover * opacity));
  }`;

/** The route in short steps, each on the floor that the one before is on. */
export function drape(terrain: Terrain, points: readonly Point[]): Vector3[] {
  const { mesh, cellM } = terrain.map;
  const corners = points.map((point) => new Vector3().copy(point));
  const lengths = corners.slice(1).map((corner, i) => corner.distanceTo(corners[i]));
  const stepM = Math.max(STEP_M, lengths.reduce((a, b) => a + b, 0) / MAX_STEPS);
  const steps = corners.slice(0, 1);
  lengths.forEach((lengthM, i) => {
    const count = Math.ceil(lengthM / stepM);
    for (let n = 1, y = corners[i].y; n <= count; n++) {
      const step = new Vector3().lerpVectors(corners[i], corners[i + 1], n / count);
      step.y = y = mesh
        ? siteAt(terrain, step.x / cellM - 0.5, step.z / cellM - 0.5, y).y
        : terrain.groundAt(step.x, step.z);
      steps.push(step);
    }
  });
  return steps;
}

function ribbons(terrain: Terrain, ways: readonly Way[]): BufferGeometry {
  const positions: number[] = [];
  const courses: number[] = [];
  const indices: number[] = [];
  const ahead = new Vector3();
  for (const { points } of ways) {
    // Counted from the base, so that the arrows of routes that have met coincide.
    const steps = drape(terrain, points).reverse();
    let leftM = 0;
    steps.forEach((step, i) => {
      const before = steps[Math.max(0, i - 1)];
      ahead
        .subVectors(steps[Math.min(i + 1, steps.length - 1)], before)
        .setY(0)
        .normalize();
      leftM += step.distanceTo(before);
      const first = positions.length / 3;
      if (i > 0) indices.push(first - 2, first - 1, first, first, first - 1, first + 1);
      for (const side of [-1, 1]) {
        positions.push(step.x, step.y + 0.05, step.z);
        courses.push(ahead.z, -ahead.x, side, leftM);
      }
    });
  }
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("course", new Float32BufferAttribute(courses, 4))
    .setIndex(indices);
}

export class RouteLines {
  ways: readonly Way[] = [];
  private readonly timeS = { value: 0 };
  private readonly meshes: Mesh<BufferGeometry, ShaderMaterial>[];

  constructor(
    parent: Object3D,
    private readonly terrain: Terrain,
    colour: number,
  ) {
    this.meshes = [LessEqualDepth, GreaterDepth].map((depthFunc) => {
      const material = new ShaderMaterial({
        uniforms: {
          colour: { value: new Color(colour) },
          opacity: { value: 1 },
          time_s: this.timeS,
        },
        vertexShader: VERTEX,
        fragmentShader: FRAGMENT,
        // It blends without being `transparent`, which would have it drawn after the enemies.
        blending: CustomBlending,
        blendSrcAlpha: OneFactor,
        depthWrite: false,
        depthFunc,
        side: DoubleSide,
      });
      const mesh = new Mesh(new BufferGeometry(), material);
      mesh.frustumCulled = mesh.visible = false;
      mesh.renderOrder = ROUTE_ORDER;
      return mesh;
    });
    parent.add(...this.meshes);
  }

  show(ways: readonly Way[]): void {
    this.ways = ways;
    this.meshes[0].geometry.dispose();
    const geometry = ribbons(this.terrain, ways);
    for (const mesh of this.meshes) {
      mesh.geometry = geometry;
      mesh.visible = ways.length > 0;
    }
  }

  draw(timeS: number, opacity: number): void {
    const [open, hidden] = this.meshes;
    this.timeS.value = timeS % 1;
    open.material.uniforms.opacity.value = opacity;
    hidden.material.uniforms.opacity.value = opacity * HIDDEN_OPACITY;
  }
}
