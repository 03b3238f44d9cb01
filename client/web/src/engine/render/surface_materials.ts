// The materials of the map. Each is painted in the shader from position and slope, so none needs
// texture coordinates, and the build grid and range ring lie on any shape of floor.
import type { Point } from "redoubt-client";
import { Color, MeshLambertMaterial, Vector2, Vector3, Vector4 } from "three";
import type { GroundMarks } from "./ground_marks";
import type { GroundTexture } from "./ground_texture";
import { noiseTexture } from "./noise";
import {
  DECLARATIONS,
  FACETED,
  fragmentShader,
  MAX_CIRCLES,
  PLACE_VERTEX,
  type Surface,
} from "./surface_shaders";
import type { Terrain } from "./terrain";
import type { Theme } from "./themes";
import type { ZoneTexture } from "./zone_texture";

/** Gentle ground keeps to the lowland colours, so the scale of heights spans at least this. */
const MIN_HEIGHT_SPAN_M = 12;

/** The size of paving on a map that has no build grid. */
const DEFAULT_CELL_M = 2;

export interface Circle {
  readonly at: Point;
  readonly radiusM: number;
  readonly colour: number;
}

export class SurfaceMaterials {
  private readonly uniforms;

  constructor(
    { map, lowestM, highestM }: Terrain,
    theme: Theme,
    marks: GroundMarks,
    zones: ZoneTexture,
    baked: GroundTexture,
  ) {
    const colours = (values: readonly number[]) => ({
      value: values.map((value) => new Color(value)),
    });
    this.uniforms = {
      ...zones.uniforms,
      ...baked.uniforms,
      ground: colours(theme.ground),
      rock: colours(theme.rock),
      trodden: colours(theme.trodden),
      masonry: { value: new Color(theme.masonry) },
      cover: { value: new Color(theme.cover) },
      grid_ink: { value: new Color(theme.snowy ? 0x103860 : 0xffffff) },
      embers: { value: theme.embers },
      noise: { value: noiseTexture() },
      ground_marks: { value: marks.texture },
      ground_marks_side_m: { value: marks.sideM },
      cell_m: { value: map.cellM || DEFAULT_CELL_M },
      partition_m: { value: 0 },
      map_size: { value: new Vector2(map.sizeX, map.sizeZ) },
      heights: { value: new Vector2(lowestM, Math.max(MIN_HEIGHT_SPAN_M, highestM - lowestM)) },
      base: { value: new Vector4(map.base.x, map.base.y, map.base.z, map.baseRadiusM) },
      guide: { value: new Vector4(0, 0, 0, 0) },
      range: { value: new Vector2() },
      circle_count: { value: 0 },
      circles: { value: Array.from({ length: MAX_CIRCLES }, () => new Vector3()) },
      circle_inks: { value: Array.from({ length: MAX_CIRCLES }, () => new Color()) },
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
        .replace("#include <normal_fragment_maps>", `$&\n${fragmentShader(surface)}`);
    };
    return material;
  }

  showGuides(centre: Point, minRangeM: number, rangeM: number, grid: boolean): void {
    this.uniforms.guide.value.set(centre.x, centre.y, centre.z, Number(grid));
    this.uniforms.range.value.set(minRangeM, rangeM);
  }

  /** Draws the first MAX_CIRCLES of them on every floor, in place of those before. */
  showCircles(shown: readonly Circle[]): void {
    const { circle_count, circles, circle_inks } = this.uniforms;
    circle_count.value = Math.min(MAX_CIRCLES, shown.length);
    for (let i = 0; i < circle_count.value; i++) {
      const { at, radiusM, colour } = shown[i];
      circles.value[i].set(at.x, at.z, radiusM);
      circle_inks.value[i].set(colour);
    }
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
