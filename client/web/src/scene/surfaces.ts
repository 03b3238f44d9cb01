// The materials of the map. Each is painted in the shader from position and slope, so none needs
// texture coordinates, and the build grid and range ring lie on any shape of floor.
import { Color, MeshLambertMaterial, Vector2, Vector4 } from "three";
import type { Land } from "../match/land";
import type { Point } from "../replication/types";
import { noiseTexture } from "./noise";
import type { Wear } from "./wear";

function rgb(colour: number): string {
  return `vec3(${new Color(colour)
    .toArray()
    .map((channel) => channel.toFixed(4))
    .join()})`;
}

// Each sets `paint` from the position `p`, the normal `n`, and two scales of noise.
const PAINTS = {
  grass: /* glsl */ `
    float height = (p.y - heights.x) / heights.y + (broad.g - 0.5) * 0.8;
    paint = mix(${rgb(0x4f7f3c)}, ${rgb(0x8cab4e)}, smoothstep(0.25, 0.75, broad.r));
    paint = mix(paint, ${rgb(0xb0ae62)}, smoothstep(0.35, 1.2, height) * 0.75);
    paint *= 0.55 + 0.5 * fine.r + 0.4 * texture2D(noise, p.xz / 3.7).a;
    vec3 rock = mix(${rgb(0x615c58)}, ${rgb(0xa69c8c)}, fine.b * 0.8 + 0.12 * sin(p.y * 3.0 + broad.b * 20.0));
    paint = mix(paint, rock, smoothstep(0.86, 0.78, n.y + (fine.g - 0.5) * 0.2));
    paint = worn(paint, mix(${rgb(0x93744c)}, ${rgb(0xc4a672)}, fine.b), p, fine);`,
  paving: /* glsl */ `
    paint = mix(${rgb(0x8d8c88)}, ${rgb(0xb5afa2)}, broad.r) * (0.82 + 0.36 * fine.r);
    paint *= 1.0 - 0.14 * lines(p.xz / cell_m);
    if (outside(p)) paint = ${rgb(0x618e40)} * (0.5 + 0.5 * fine.r + 0.5 * broad.r);
    paint = worn(paint, ${rgb(0x86745c)}, p, fine);`,
  // A mesh may have several floors, so marks on a flat picture of the map would show on all.
  masonry: /* glsl */ `
    if (hides_base(p) && mod(floor(gl_FragCoord.x) + 2.0 * floor(gl_FragCoord.y), 4.0) > 0.5) discard;
    float height = (p.y - heights.x) / heights.y;
    vec3 top = mix(${rgb(0x6f9a55)}, ${rgb(0xd9c594)}, smoothstep(0.05, 0.55, height));
    vec3 side = ${rgb(0xa39887)} * (1.0 - 0.25 * bricks(p, n));
    paint = mix(side, top, smoothstep(0.6, 0.75, n.y)) * (0.65 + 0.4 * fine.r + 0.3 * broad.r);`,
  ruin: /* glsl */ `
    vec3 side = ${rgb(0xa8a090)} * (1.0 - 0.35 * bricks(p, n));
    vec3 top = mix(${rgb(0xb3ab9b)}, ${rgb(0x6c8a48)}, smoothstep(0.48, 0.62, fine.g));
    paint = (n.y > 0.5 ? top : side) * (0.65 + 0.7 * fine.r);`,
  crag: /* glsl */ `
    vec3 rock = mix(${rgb(0x77716c)}, ${rgb(0xb8ab96)}, fine.b * 0.9 + 0.15 * sin(p.y * 2.5 + broad.b * 20.0));
    paint = mix(rock, ${rgb(0x62883e)} * (0.6 + 0.8 * fine.r), smoothstep(0.93, 1.0, n.y + (fine.g - 0.5) * 0.7));`,
  building: /* glsl */ `
    vec3 lot = texture2D(noise, floor(p.xz / 8.0 - n.xz * 0.01) * 0.377).rgb;
    vec3 roof = lot.r > 0.56 ? ${rgb(0xb06a48)} : ${rgb(0x66758a)};
    roof *= (0.45 + 0.8 * lot.g + 0.3 * fine.r) * (1.0 - 0.4 * lines(p.xz / 8.0));
    roof *= 1.0 - 0.15 * lines((lot.b > 0.5 ? p.xx : p.zz) * 1.5);
    vec2 bay = abs(fract(upright(p, n) / vec2(2.0, 2.0)) - vec2(0.5, 0.55));
    float window = step(bay.x, 0.2) * step(bay.y, 0.25);
    vec3 wall = mix(${rgb(0xeadcc0)} * (0.6 + 0.7 * lot.b), ${rgb(0x44546a)}, window);
    paint = n.y > 0.5 ? roof : wall;`,
};

export type Surface = keyof typeof PAINTS;

const FACETED: readonly Surface[] = ["masonry", "crag"];

const DECLARATIONS = /* glsl */ `
  uniform sampler2D noise;
  uniform sampler2D wear;
  uniform float wear_side_m;
  uniform float cell_m;
  uniform float partition_m;  // 0 while they are not shown
  uniform vec2 map_size;
  uniform vec2 heights;  // the lowest, and the span
  uniform vec4 guide;    // its centre, and whether it shows the grid
  uniform vec2 range;    // the nearest and farthest
  uniform vec4 base;     // its foot, and its radius
  varying vec3 spot;

  bool outside(vec3 p) {
    return any(lessThan(p.xz, vec2(0.0))) || any(greaterThan(p.xz, map_size));
  }

  // Whether p is overhead, between the camera and the base.
  bool hides_base(vec3 p) {
    vec3 centre = base.xyz + vec3(0.0, 2.0, 0.0);
    vec3 to_eye = normalize(cameraPosition - centre);
    float along = dot(p - centre, to_eye);
    return p.y > centre.y && along > 0.0 && distance(p, centre + along * to_eye) < 2.0 * base.w;
  }

  // Lines a pixel wide at whole numbers, which fade out before they crowd.
  float lines(vec2 at) {
    vec2 pixel = max(fwidth(at), 1e-5);
    vec2 gap = abs(fract(at + 0.5) - 0.5) / pixel;
    return (1.0 - min(min(gap.x, gap.y), 1.0)) * (1.0 - smoothstep(0.15, 0.4, max(pixel.x, pixel.y)));
  }

  vec2 upright(vec3 p, vec3 n) {
    return vec2(abs(n.x) > abs(n.z) ? p.z : p.x, p.y);
  }

  float bricks(vec3 p, vec3 n) {
    vec2 at = upright(p, n) / vec2(1.4, 0.7);
    return lines(at + vec2(0.5 * floor(at.y), 0.0));
  }

  vec3 worn(vec3 paint, vec3 dirt, vec3 p, vec4 fine) {
    vec2 marks = texture2D(wear, p.xz / wear_side_m + (fine.gb - 0.5) * 2.0 / wear_side_m).rg;
    if (outside(p)) return paint * 0.72;
    paint = mix(paint, dirt, smoothstep(0.0, 0.9, marks.r * (0.4 + 1.2 * fine.a)));
    return mix(paint, ${rgb(0x2e2622)}, min(marks.g * (0.3 + 1.2 * fine.g), 0.8));
  }

  vec3 partitioned(vec3 paint, vec2 at) {
    float odd = mod(floor(at.x) + floor(at.y), 2.0);
    return mix(paint * (0.45 + 0.25 * odd), vec3(1.0, 0.8, 0.1), min(1.0, 3.0 * lines(at)));
  }

  float guides(vec3 p, vec3 n) {
    float away = distance(p.xz, guide.xz);
    float width = max(fwidth(away) * 1.5, 0.08);
    float rings = (1.0 - smoothstep(0.0, width, abs(away - range.y))) * step(0.01, range.y) +
                  (1.0 - smoothstep(0.0, width, abs(away - range.x))) * step(0.01, range.x) * 0.5;
    float reach = step(range.x, away) * step(away, range.y) * (0.02 + 0.1 * pow(away / max(range.y, 1.0), 6.0));
    float grid = lines(p.xz / cell_m) * guide.w * (1.0 - smoothstep(4.0, 14.0, distance(p, guide.xyz)));
    return min(rings * 0.8 + reach + grid * step(0.7, n.y) * 0.4, 1.0);
  }`;

const PLACE_VERTEX = /* glsl */ `
  #ifdef USE_INSTANCING
    spot = (modelMatrix * instanceMatrix * vec4(transformed, 1.0)).xyz;
  #else
    spot = (modelMatrix * vec4(transformed, 1.0)).xyz;
  #endif`;

function paintFragment(surface: Surface): string {
  return /* glsl */ `
    vec3 p = spot;
    vec3 n = (vec4(normal, 0.0) * viewMatrix).xyz;
    vec2 flattened = p.xz + p.y * vec2(0.6, 0.8);
    vec4 broad = texture2D(noise, p.xz / 230.0);
    vec4 fine = texture2D(noise, mat2(0.8, 0.6, -0.6, 0.8) * flattened / 19.0);
    vec3 paint;
    ${PAINTS[surface]}
    if (guide.w + range.y > 0.0) paint = mix(paint, vec3(1.0), guides(p, n));
    if (partition_m > 0.0 && !outside(p)) paint = partitioned(paint, p.xz / partition_m);
    diffuseColor.rgb = paint;`;
}

/** Gentle ground keeps to the lowland colours, so the scale of heights spans at least this. */
const MIN_HEIGHT_SPAN_M = 12;

export class Surfaces {
  private readonly uniforms;

  constructor({ map, lowestM, highestM }: Land, wear: Wear) {
    this.uniforms = {
      noise: { value: noiseTexture() },
      wear: { value: wear.texture },
      wear_side_m: { value: wear.sideM },
      cell_m: { value: map.cellM },
      partition_m: { value: 0 },
      map_size: { value: new Vector2(map.sizeX, map.sizeZ) },
      heights: { value: new Vector2(lowestM, Math.max(MIN_HEIGHT_SPAN_M, highestM - lowestM)) },
      base: { value: new Vector4(map.base.x, map.base.y, map.base.z, map.baseRadiusM) },
      guide: { value: new Vector4(0, 0, 0, 0) },
      range: { value: new Vector2() },
    };
  }

  material(surface: Surface): MeshLambertMaterial {
    const material = new MeshLambertMaterial({ flatShading: FACETED.includes(surface) });
    material.customProgramCacheKey = () => surface;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.uniforms);
      shader.vertexShader = shader.vertexShader
        .replace("#include <common>", "$&\nvarying vec3 spot;")
        .replace("#include <project_vertex>", `$&\n${PLACE_VERTEX}`);
      shader.fragmentShader = shader.fragmentShader
        .replace("#include <common>", `$&\n${DECLARATIONS}`)
        .replace("#include <normal_fragment_maps>", `$&\n${paintFragment(surface)}`);
    };
    return material;
  }

  showGuides(centre: Point, minRangeM: number, rangeM: number, grid: boolean): void {
    this.uniforms.guide.value.set(centre.x, centre.y, centre.z, Number(grid));
    this.uniforms.range.value.set(minRangeM, rangeM);
  }

  /** A side of 0 hides them. */
  showPartitions(sideM: number): void {
    this.uniforms.partition_m.value = sideM;
  }

  hideGuides(): void {
    this.uniforms.guide.value.w = 0;
    this.uniforms.range.value.set(0, 0);
  }
}
