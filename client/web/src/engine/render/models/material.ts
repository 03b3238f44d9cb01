// Shades the models, and moves their parts. `trait` belongs to the vertex: see model.ts.
import {
  type IUniform,
  MeshDepthMaterial,
  MeshLambertMaterial,
  type MeshLambertMaterialParameters,
} from "three";

/** GLSL that says what each copy of a model looks like, and where it is. */
export interface Rigging {
  readonly declarations: string;
  /** Sets `paint`, `motion`, `turn` and `burnt`. */
  readonly before: string;
  /** May move `transformed`, and turn `facing`. */
  readonly after?: string;
  /** May change `vColor`. */
  readonly tint?: string;
  readonly uniforms?: Record<string, IUniform>;
}

const DECLARATIONS = /* glsl */ `
  attribute vec4 trait;
  vec3 turned(vec3 v, float yaw) {
    return vec3(v.x * cos(yaw) + v.z * sin(yaw), v.y, v.z * cos(yaw) - v.x * sin(yaw));
  }`;

const COLOUR = /* glsl */ `
  vColor.rgb *= mix(vec3(1.0), paint, trait.x);
  vColor.rgb = mix(vColor.rgb, vec3(0.02, 0.017, 0.015) + vColor.rgb * 0.07, burnt);
  glow = trait.z * (1.0 - burnt);
  transformedNormal += normalMatrix * (facing - normal);`;

function move({ before, after = "" }: Rigging): string {
  return /* glsl */ `
    vec3 paint;
    float motion, turn = 0.0, burnt = 0.0;
    ${before}
    vec3 facing = normal;
    vec3 transformed = turned(position + vec3(0.0, 0.0, trait.y * motion), turn * trait.w);
    ${after}`;
}

export function modelMaterial(
  rigging: Rigging,
  parameters: MeshLambertMaterialParameters = {},
): MeshLambertMaterial {
  const material = new MeshLambertMaterial({
    vertexColors: true,
    flatShading: true,
    ...parameters,
  });
  material.customProgramCacheKey = () => rigging.before;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, rigging.uniforms);
    shader.vertexShader = shader.vertexShader
      .replace("#include <common>", `$&${DECLARATIONS}${rigging.declarations} varying float glow;`)
      .replace("#include <begin_vertex>", move(rigging) + COLOUR + (rigging.tint ?? ""));
    shader.fragmentShader = shader.fragmentShader
      .replace("#include <common>", "$&\nvarying float glow;")
      .replace(
        "#include <emissivemap_fragment>",
        "totalEmissiveRadiance += diffuseColor.rgb * glow;",
      );
  };
  return material;
}

/** Casts the shadow of a model as its material has moved it. */
export function shadowMaterial(rigging: Rigging): MeshDepthMaterial {
  const material = new MeshDepthMaterial();
  material.customProgramCacheKey = () => rigging.before;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, rigging.uniforms);
    shader.vertexShader = shader.vertexShader
      .replace("#include <common>", `$&${DECLARATIONS}${rigging.declarations}`)
      .replace("#include <begin_vertex>", move(rigging));
  };
  return material;
}
