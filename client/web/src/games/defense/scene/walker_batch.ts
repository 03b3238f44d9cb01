// Thousands of walkers of one model in one draw call. Each costs five numbers a frame: the shader
// turns it, swings its limbs and varies its colour.
import { type BufferGeometry, Color, InstancedBufferGeometry, Mesh, type Object3D } from "three";
import { InstanceColumn } from "../../../engine/render/instances";
import {
  modelMaterial,
  type Rigging,
  shadowMaterial,
} from "../../../engine/render/models/material";
import type { ZoneTexture } from "../../../engine/render/zone_texture";

export interface WalkStyle {
  readonly colour: number;
  readonly stridesPerS: number;
  readonly bobM: number;
}

const RIGGING: Rigging = {
  declarations: /* glsl */ `
    attribute vec4 stance;  // its feet, and its heading
    attribute float seed;
    uniform vec3 uniform_colour;
    uniform vec2 gait;  // the phase of a stride, and the height of a bob
    uniform sampler2D zones;
    uniform float zones_side_m;`,
  before: /* glsl */ `
    vec3 own = fract(seed * vec3(0.618, 0.755, 0.57));
    paint = uniform_colour * (0.65 + 0.6 * own.x) + vec3(0.0, 0.02, 0.0) * own.y;
    motion = sin(gait.x + seed);`,
  after: /* glsl */ `
    transformed = turned(transformed * (0.92 + 0.16 * own.z), stance.w) + stance.xyz;
    transformed.y += gait.y * (1.0 - abs(motion));
    facing = turned(facing, stance.w);`,
  tint: /* glsl */ `
    float chill = texture2D(zones, stance.xz / zones_side_m).g;
    vColor.rgb = mix(vColor.rgb, vec3(0.3, 0.6, 1.0), chill * 0.3);`,
};

export class WalkerBatch {
  private readonly mesh: Mesh<InstancedBufferGeometry>;
  private readonly stances = new InstanceColumn(4);
  private readonly seeds = new InstanceColumn(1);
  private readonly gait: Float32Array;
  private count = 0;

  constructor(
    parent: Object3D,
    model: BufferGeometry,
    private readonly bearing: WalkStyle,
    zones: ZoneTexture,
  ) {
    const geometry = new InstancedBufferGeometry().setIndex(model.index);
    geometry.attributes = model.attributes;
    this.gait = Float32Array.of(0, bearing.bobM);
    const uniforms = {
      ...zones.uniforms,
      uniform_colour: { value: new Color(bearing.colour) },
      gait: { value: this.gait },
    };
    this.mesh = new Mesh(geometry, modelMaterial({ ...RIGGING, uniforms }));
    this.mesh.customDepthMaterial = shadowMaterial({ ...RIGGING, uniforms });
    this.mesh.castShadow = this.mesh.receiveShadow = true;
    this.mesh.frustumCulled = false;
    this.bind();
    parent.add(this.mesh);
  }

  /** Adds the walker in that row of the columns. It takes no floats, which a call would box. */
  add(row: number, id: Uint32Array, position: Float32Array, heading: Float32Array): void {
    if (this.count === this.seeds.values.length) this.grow();
    const stances = this.stances.values;
    const at = this.count * 4;
    stances[at] = position[row * 3];
    stances[at + 1] = position[row * 3 + 1];
    stances[at + 2] = position[row * 3 + 2];
    stances[at + 3] = heading[row];
    this.seeds.values[this.count++] = id[row] & 1023;
  }

  /** Shows those added since the last flush, in place of those before. */
  flush(timeS: number): void {
    this.gait[0] = ((timeS * this.bearing.stridesPerS) % 1) * 2 * Math.PI;
    this.stances.upload(this.count);
    this.seeds.upload(this.count);
    this.mesh.geometry.instanceCount = this.count;
    this.mesh.visible = this.count > 0;
    this.count = 0;
  }

  private grow(): void {
    this.mesh.geometry.dispose();
    this.stances.grow();
    this.seeds.grow();
    this.bind();
  }

  private bind(): void {
    this.mesh.geometry
      .setAttribute("stance", this.stances.attribute)
      .setAttribute("seed", this.seeds.attribute);
  }
}
