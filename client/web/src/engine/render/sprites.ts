// Shapes that face the camera or lie on the ground, refilled on each frame and drawn in one call.
import {
  type Color,
  CustomBlending,
  InstancedBufferGeometry,
  Mesh,
  type Object3D,
  OneFactor,
  PlaneGeometry,
  ShaderMaterial,
} from "three";
import { InstanceColumn } from "./instances";

// A sprite is a quad of some radius, stretched backwards along its tail.
const VERTEX = /* glsl */ `
  attribute vec4 head;  // position, radius
  attribute vec4 tail;  // offset from the head, and a number for the style
  attribute vec4 colour;
  varying vec2 at;
  varying vec4 ink;
  varying float amount;
  varying vec2 billow;  // how lumpy its outline is, and the phase of the lumps

  void main() {
    at = position.xy;
    #if LIES_FLAT
      vec4 corner = modelViewMatrix * vec4(head.xyz + vec3(at.x, 0.0, -at.y) * head.w, 1.0);
      float slide_m = 0.3 + head.w * 0.25;
    #else
      vec4 front = modelViewMatrix * vec4(head.xyz, 1.0);
      vec4 back = modelViewMatrix * vec4(head.xyz + tail.xyz, 1.0);
      vec2 span = front.xy / -front.z - back.xy / -back.z;
      vec2 along = length(span) > 1e-6 ? normalize(span) : vec2(1.0, 0.0);
      vec4 corner = at.x > 0.0 ? front : back;
      corner.xy += (along * at.x + vec2(-along.y, along.x) * at.y * THICKNESS) * head.w;
      float slide_m = head.w * 1.5;
    #endif
    // Sliding it towards the eye keeps the ground from slicing it, and moves nothing on screen.
    corner.xyz *= max(0.2, 1.0 - slide_m / length(corner.xyz));
    gl_Position = projectionMatrix * corner;
    ink = colour;
    billow = vec2(tail.xyz == vec3(0.0) ? 0.08 : 0.0, dot(head.xyz, vec3(1.3, 0.9, 1.7)));
    amount = tail.w;
  }`;

const STYLES = {
  // Its number is how much it adds light, rather than hiding what is behind.
  puff: {
    thickness: "1.0",
    order: 1,
    fragment: /* glsl */ `
      float lumps = 2.0 + sin(at.x * 6.0 + billow.y) + sin(at.y * 7.0 - billow.y + at.x * 3.0);
      float depth = 1.0 - length(at) * (1.0 + billow.x * lumps);
      float cover = ink.a * smoothstep(0.0, 0.6, depth);
      vec3 hot = rgb * (1.0 + at.y * billow.x * 3.0) + amount * depth * ink.a * 0.45;
      gl_FragColor = vec4(hot * cover, cover * (1.0 - amount));`,
  },
  // Its number is 0 for a soft disc, and 1 for a ring.
  decal: {
    thickness: "1.0",
    order: -1,
    fragment: /* glsl */ `
      float out_by = length(at);
      float ring = pow(out_by, 7.0) * (1.0 - smoothstep(0.96, 1.0, out_by)) * 1.3;
      float cover = ink.a * mix(1.0 - smoothstep(0.35, 1.0, out_by), ring, amount);
      gl_FragColor = vec4(rgb * cover, cover);`,
  },
  // Its number is how full it is.
  bar: {
    thickness: "0.17",
    order: 2,
    fragment: /* glsl */ `
      bool filled = abs(at.y) < 0.6 && at.x > -0.93 && at.x < amount * 1.86 - 0.93;
      gl_FragColor = filled ? vec4(rgb, 1.0) : vec4(0.03, 0.04, 0.05, 0.75);`,
  },
};

export class Sprites {
  private readonly mesh: Mesh<InstancedBufferGeometry>;
  private readonly heads = new InstanceColumn(4);
  private readonly tails = new InstanceColumn(4);
  private readonly colours = new InstanceColumn(4);
  private count = 0;

  constructor(parent: Object3D, style: keyof typeof STYLES) {
    const quad = new PlaneGeometry(2, 2);
    const geometry = new InstancedBufferGeometry().setIndex(quad.index);
    geometry.setAttribute("position", quad.getAttribute("position"));
    const material = new ShaderMaterial({
      defines: { THICKNESS: STYLES[style].thickness, LIES_FLAT: Number(style === "decal") },
      vertexShader: VERTEX,
      fragmentShader: /* glsl */ `
        varying vec2 at;
        varying vec4 ink;
        varying float amount;
        varying vec2 billow;
        void main() {
          vec3 rgb = linearToOutputTexel(vec4(ink.rgb, 1.0)).rgb;
          ${STYLES[style].fragment}
        }`,
      transparent: true,
      depthWrite: false,
      blending: CustomBlending,
      blendSrc: OneFactor,
    });
    this.mesh = new Mesh(geometry, material);
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = STYLES[style].order;
    this.bind();
    parent.add(this.mesh);
  }

  add(x: number, y: number, z: number, radiusM: number): this {
    if (this.count === this.heads.capacity) {
      this.mesh.geometry.dispose();
      for (const column of [this.heads, this.tails, this.colours]) column.grow();
      this.bind();
    }
    const at = this.count++ * 4;
    const heads = this.heads.values;
    heads[at] = x;
    heads[at + 1] = y;
    heads[at + 2] = z;
    heads[at + 3] = radiusM;
    return this.stretch(0, 0, 0);
  }

  /** Gives the last sprite a tail. */
  stretch(x: number, y: number, z: number): this {
    const at = (this.count - 1) * 4;
    const tails = this.tails.values;
    tails[at] = x;
    tails[at + 1] = y;
    tails[at + 2] = z;
    return this;
  }

  /** Colours the last sprite. The style gives `amount` its meaning. */
  paint(colour: Color, opacity: number, amount: number): void {
    const at = (this.count - 1) * 4;
    colour.toArray(this.colours.values, at);
    this.colours.values[at + 3] = opacity;
    this.tails.values[at + 3] = amount;
  }

  flush(): void {
    this.heads.upload(this.count);
    this.tails.upload(this.count);
    this.colours.upload(this.count);
    this.mesh.geometry.instanceCount = this.count;
    this.mesh.visible = this.count > 0;
    this.count = 0;
  }

  private bind(): void {
    this.mesh.geometry
      .setAttribute("head", this.heads.attribute)
      .setAttribute("tail", this.tails.attribute)
      .setAttribute("colour", this.colours.attribute);
  }
}
