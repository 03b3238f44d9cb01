// The GLSL that paints each kind of surface. Its uniforms come from surface_materials.ts.
import { Color } from "three";

export const MAX_CIRCLES = 24;

function rgb(colour: number): string {
  return `vec3(${new Color(colour)
    .toArray()
    .map((channel) => channel.toFixed(4))
    .join()})`;
}

// A mesh may have several floors, so marks on a flat picture of the map would show on all.
const MASONRY = /* glsl */ `
    if (hides_base(p) && mod(floor(gl_FragCoord.x) + 2.0 * floor(gl_FragCoord.y), 4.0) > 0.5) discard;
    vec2 flags = p.xz / vec2(1.4, 1.0);
    flags.x += 0.5 * floor(flags.y);
    vec3 top = masonry * (0.75 + 0.6 * texture2D(noise, floor(flags) * 0.377).r) * (1.0 - 0.35 * lines(flags));
    vec3 side = masonry * (1.0 - 0.35 * bricks(p, n));
    paint = mix(side, top, smoothstep(0.6, 0.75, n.y)) * (0.65 + 0.7 * fine.r);
    paint = mix(paint, cover, step(0.7, n.y) * smoothstep(0.58, 0.7, fine.g) * 0.7);`;

// Each sets `paint` from the position `p`, the normal `n`, and two scales of noise.
const SURFACE_SHADERS = {
  open: /* glsl */ `paint = worn(country(p, n, broad, fine), mix(trodden[0], trodden[1], fine.b), p, fine);`,
  paving: /* glsl */ `
    paint = mix(${rgb(0x8d8c88)}, ${rgb(0xb5afa2)}, broad.r) * (0.82 + 0.36 * fine.r);
    paint *= 1.0 - 0.14 * lines(p.xz / cell_m);
    if (outside(p)) paint = ${rgb(0x618e40)} * (0.5 + 0.5 * fine.r + 0.5 * broad.r);
    paint = worn(textured(paint, p, fine, 1.0), ${rgb(0x86745c)}, p, fine);`,
  masonry: MASONRY,
  // With no other ground, the mesh takes the texture.
  floors: /* glsl */ `${MASONRY}
    paint = textured(paint, p, fine, smoothstep(0.6, 0.75, n.y));`,
  ruin: /* glsl */ `
    vec3 side = masonry * (1.0 - 0.35 * bricks(p, n));
    vec3 top = mix(masonry * 1.15, cover, smoothstep(0.48, 0.62, fine.g));
    paint = (n.y > 0.5 ? top : side) * (0.65 + 0.7 * fine.r);`,
  crag: /* glsl */ `
    paint = mix(stone(p, broad, fine), cover * (0.7 + 0.6 * fine.r), smoothstep(0.78, 0.88, n.y + (fine.g - 0.5) * 0.6));`,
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

export type Surface = keyof typeof SURFACE_SHADERS;

export const FACETED: readonly Surface[] = ["masonry", "floors", "crag"];

export const DECLARATIONS = /* glsl */ `
  uniform sampler2D noise;
  uniform sampler2D ground_marks;
  uniform float ground_marks_side_m;
  uniform float cell_m;
  uniform float partition_m;  // 0 while they are not shown
  uniform vec2 map_size;
  uniform vec2 heights;  // the lowest, and the span
  uniform vec4 guide;    // its centre, and whether it shows the grid
  uniform vec2 range;    // the nearest and farthest
  uniform int circle_count;
  uniform vec3 circles[${MAX_CIRCLES}];  // x and z of the centre, and the radius
  uniform vec3 circle_inks[${MAX_CIRCLES}];
  uniform vec4 base;     // its foot, and its radius
  uniform vec3 ground[3];
  uniform vec3 rock[2];
  uniform vec3 trodden[2];
  uniform vec3 masonry;
  uniform vec3 cover;
  uniform vec3 grid_ink;
  uniform float embers;
  uniform sampler2D zones;
  uniform float zones_side_m;
  uniform sampler2D baked;
  uniform float baked_share;  // 0 until it has come
  uniform float baked_texel_m;
  uniform float baked_is_photo;
  varying vec3 spot;
  float heat = 0.0;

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

  vec3 stone(vec3 p, vec4 broad, vec4 fine) {
    return mix(rock[0], rock[1], fine.b * 0.9 + 0.17 * sin(p.y * 2.5 + broad.b * 20.0));
  }

  // The server's texture, with a grain for what is smaller than its texels.
  vec3 textured(vec3 paint, vec3 p, vec4 fine, float share) {
    vec3 colour = sRGBTransferEOTF(texture2D(baked, p.xz / map_size)).rgb;
    // Bent by the coarser noise, or its repeats would look woven. Pale ground shows it sooner.
    float grain = (0.6 - 0.45 * colour.g) * (texture2D(noise, p.xz / 2.3 + 0.9 * fine.gb).a - 0.5);
    grain += 0.6 * (fine.r - 0.5) * smoothstep(0.2, 0.8, baked_texel_m);
    colour *= 1.0 + grain * (1.0 - 0.5 * baked_is_photo);
    return outside(p) ? paint : mix(paint, colour, baked_share * share);
  }

  vec3 country(vec3 p, vec3 n, vec4 broad, vec4 fine) {
    float height = (p.y - heights.x) / heights.y + (broad.g - 0.5) * 0.8;
    vec3 paint = mix(ground[0], ground[1], smoothstep(0.25, 0.75, broad.r));
    paint = mix(paint, ground[2], smoothstep(0.35, 1.2, height) * 0.75);
    paint *= 0.62 + 0.42 * fine.r + 0.32 * texture2D(noise, p.xz / 3.7).a;
    paint = textured(paint, p, fine, 1.0);
    // A map's own image is left as it is.
    float ours = outside(p) ? 1.0 : 1.0 - baked_share * baked_is_photo;
    float crack = abs(texture2D(noise, p.xz / 90.0).b - 0.5);
    float fissured = ours * embers * smoothstep(0.52, 0.62, broad.a);
    heat = fissured * (1.0 - smoothstep(0.0, 0.007, crack));
    paint *= 1.0 - 0.7 * fissured * (1.0 - smoothstep(0.0, 0.04, crack));
    // Seen from above, a cliff gets too few texels.
    return mix(paint, stone(p, broad, fine), ours * (1.0 - smoothstep(0.78, 0.86, n.y + (fine.g - 0.5) * 0.2)));
  }

  // Frost, and stripes where nothing may be built, which stand out while something is in hand.
  vec3 zoned(vec3 paint, vec3 p, vec4 fine) {
    vec2 zone = outside(p) ? vec2(0.0) : texture2D(zones, p.xz / zones_side_m).rg;
    paint = mix(paint, ${rgb(0xa8dcff)}, zone.g * (0.06 + 0.4 * smoothstep(0.4, 0.7, fine.a)));
    float stripe = smoothstep(0.2, 0.3, abs(fract((p.x + p.z) / 2.0) - 0.5));
    float ink = step(0.5, zone.r) * max(stripe * 0.55, step(zone.r, 0.6));
    return mix(paint, ${rgb(0x60201c)}, ink * (0.22 + 0.6 * guide.w));
  }

  vec3 worn(vec3 paint, vec3 dirt, vec3 p, vec4 fine) {
    vec2 marks = texture2D(ground_marks, p.xz / ground_marks_side_m + (fine.gb - 0.5) * 2.0 / ground_marks_side_m).rg;
    if (outside(p)) return paint * 0.72;
    paint = mix(paint, dirt, smoothstep(0.0, 0.9, marks.r * (0.4 + 1.2 * fine.a)));
    return mix(paint, ${rgb(0x2e2622)}, min(marks.g * (0.3 + 1.2 * fine.g), 0.8));
  }

  // The navmesh has edges along every border, so these lines are wide enough to show beside them.
  vec3 partitioned(vec3 paint, vec2 at) {
    float odd = mod(floor(at.x) + floor(at.y), 2.0);
    vec2 gap = abs(fract(at + 0.5) - 0.5) / max(fwidth(at), 1e-5);
    float border = 1.0 - smoothstep(2.0, 3.0, min(gap.x, gap.y));
    return mix(paint * (0.22 + 0.26 * odd), vec3(1.0, 0.66, 0.11), border);
  }

  // Each has a dark rim and shines a little, so that any colour shows on any ground.
  vec3 circled(vec3 paint, vec3 p, inout vec3 shine) {
    vec2 across = dFdx(p.xz), down = dFdy(p.xz);
    for (int i = 0; i < circle_count; i++) {
      vec2 out_from = p.xz - circles[i].xy;
      float away = max(length(out_from), 1e-3);
      float pixel = (abs(dot(across, out_from)) + abs(dot(down, out_from))) / away;
      float gap = abs(away - circles[i].z) / max(pixel * 2.0, 0.14);
      float share = min(away / max(circles[i].z, 0.1), 1.0);
      float line = 1.0 - smoothstep(0.6, 1.2, gap);
      paint = mix(paint, circle_inks[i], step(away, circles[i].z) * (0.08 + 0.3 * pow(share, 8.0)));
      paint *= 0.35 + 0.65 * smoothstep(1.4, 2.2, gap);
      paint = mix(paint, circle_inks[i] * 0.6, line);
      shine += circle_inks[i] * line * 0.5;
    }
    return paint;
  }

  // The rings are white with a dark rim, so that they show on snow as on ash.
  vec3 guided(vec3 paint, vec3 p, vec3 n) {
    float away = distance(p.xz, guide.xz);
    float width = max(fwidth(away) * 1.5, 0.08);
    float gap = min(range.y > 0.0 ? abs(away - range.y) : 1e3, range.x > 0.0 ? abs(away - range.x) : 1e3) / width;
    float reach = step(range.x, away) * step(away, range.y) * (0.06 + 0.3 * pow(away / max(range.y, 1.0), 8.0));
    float grid = lines(p.xz / cell_m) * guide.w * (1.0 - smoothstep(4.0, 14.0, distance(p, guide.xyz)));
    paint = mix(paint, ${rgb(0x58b4ff)}, reach);
    paint = mix(paint, grid_ink, grid * step(0.7, n.y) * 0.4);
    paint = mix(paint, ${rgb(0x103860)}, 0.8 * (1.0 - smoothstep(1.6, 2.6, gap)));
    return mix(paint, vec3(1.0), 1.0 - smoothstep(0.5, 1.3, gap));
  }`;

export const PLACE_VERTEX = /* glsl */ `
  #ifdef USE_INSTANCING
    spot = (modelMatrix * instanceMatrix * vec4(transformed, 1.0)).xyz;
  #else
    spot = (modelMatrix * vec4(transformed, 1.0)).xyz;
  #endif`;

export function fragmentShader(surface: Surface): string {
  return /* glsl */ `
    vec3 p = spot;
    vec3 n = (vec4(normal, 0.0) * viewMatrix).xyz;
    vec2 flattened = p.xz + p.y * vec2(0.6, 0.8);
    vec4 broad = texture2D(noise, p.xz / 230.0);
    vec4 fine = texture2D(noise, mat2(0.8, 0.6, -0.6, 0.8) * flattened / 19.0);
    vec3 paint;
    ${SURFACE_SHADERS[surface]}
    paint = zoned(paint, p, fine);
    totalEmissiveRadiance += vec3(1.6, 0.3, 0.02) * heat;
    if (circle_count > 0) paint = circled(paint, p, totalEmissiveRadiance);
    if (guide.w + range.y > 0.0) paint = guided(paint, p, n);
    if (partition_m > 0.0 && !outside(p)) paint = partitioned(paint, p.xz / partition_m);
    diffuseColor.rgb = paint;`;
}
