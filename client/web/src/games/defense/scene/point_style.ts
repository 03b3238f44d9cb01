// How a soldier looks when it is drawn as one vertex.
import { type IUniform, PointsMaterial } from "three";
import type { Walker } from "./models/walkers";
import { ENEMY } from "./palette";

/** A point is this far above the feet. */
export const WAIST_M = 0.9;

/** In three.js's units, which make it about as large on screen as a soldier's model. */
const SIZE = 2.8;
const SOLDIER_M = 1.7;

// Round, lit from above and each of its own shade, or a dense crowd would be one flat patch of colour.
const SHADE = /* glsl */ `
  if (distance(gl_PointCoord, vec2(0.5)) > 0.6) discard;
  diffuseColor.rgb *= mix(1.0, 0.05, gl_PointCoord.y) * shade;`;

/** Vertex shader code. One of the two declares the float `seed`. */
export interface PointPlacement {
  readonly declarations: string;
  /** It may change `transformed`, and `growth`, which hides the point if it is zero. */
  readonly place: string;
  readonly uniforms?: Record<string, IUniform>;
}

export class PointStyle {
  /** Past this distance a point stops shrinking. */
  readonly trueSizeM = { value: 1 };
  readonly material = new PointsMaterial({ color: ENEMY, size: SIZE });

  constructor({ declarations, place, uniforms }: PointPlacement) {
    this.material.customProgramCacheKey = () => place;
    this.material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, uniforms, { true_size_m: this.trueSizeM });
      shader.vertexShader = shader.vertexShader
        .replace(
          "#include <common>",
          `$&\nuniform float true_size_m; varying float shade;\n${declarations}`,
        )
        .replace("#include <begin_vertex>", `$&\nfloat growth = 1.0;\n${place}`)
        .replace(
          "#include <fog_vertex>",
          `$&
          gl_PointSize = max(1.0, growth * gl_PointSize * max(1.0, -mvPosition.z / true_size_m));
          if (growth == 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
          shade = 0.45 + 0.7 * fract(seed * 0.618);`,
        );
      shader.fragmentShader = shader.fragmentShader
        .replace("#include <common>", "$&\nvarying float shade;")
        .replace("#include <color_fragment>", SHADE);
    };
  }

  /** They all look alike, so they take after one kind of walker. */
  resemble({ colour, heightM, ownSize = 1 }: Walker): void {
    this.material.color.set(colour);
    this.material.size = SIZE * ownSize * Math.sqrt(heightM / ownSize / SOLDIER_M);
  }
}
