// A map as any game draws it: light, terrain, ground texture and props, with particles and decals.
import type { Welcome } from "redoubt-client";
import { Effects } from "./effects";
import { GroundMarks } from "./ground_marks";
import { GroundTexture } from "./ground_texture";
import { Props } from "./props";
import { Sprites } from "./sprites";
import { light, type Stage } from "./stage";
import { SurfaceMaterials } from "./surface_materials";
import { Terrain } from "./terrain";
import { terrainMesh } from "./terrain_mesh";
import { type Theme, themeOf } from "./themes";
import { ZoneTexture } from "./zone_texture";

export class MapScene {
  readonly terrain: Terrain;
  readonly theme: Theme;
  /** Shadows and rings that lie on the ground. Add them anew in each frame. */
  readonly decals: Sprites;
  readonly effects: Effects;
  readonly marks: GroundMarks;
  readonly zones: ZoneTexture;
  readonly materials: SurfaceMaterials;

  private readonly ground = new GroundTexture();
  private readonly props: Props;

  /** Adds the map to the stage's scene, and starts to download its texture. */
  constructor({ scene, textureLimits }: Stage, { game, map }: Welcome) {
    const terrain = (this.terrain = new Terrain(map));
    const theme = (this.theme = themeOf(map.theme));
    this.decals = new Sprites(scene, "decal");
    this.effects = new Effects(scene, this.decals);
    this.marks = new GroundMarks(map);
    this.zones = new ZoneTexture(map);
    this.materials = new SurfaceMaterials(terrain, theme, this.marks, this.zones, this.ground);
    this.props = new Props(scene, theme);
    light(scene, theme);
    scene.add(terrainMesh(terrain, theme, this.materials, this.props));
    this.ground.load(game, map, textureLimits).catch((error: unknown) => {
      console.warn("The ground goes without its texture.", error);
    });
  }

  /** Draws the borders of the server's partitions on the ground, or hides them. */
  showPartitions(shown: boolean): void {
    this.materials.showPartitions(shown ? this.terrain.map.regionM : 0);
  }

  /** Call it in each frame, after the game has added its decals and effects. */
  draw(stepS: number): void {
    this.props.draw(this.effects);
    this.ground.update(stepS);
    this.effects.draw(stepS);
    this.decals.flush();
  }
}
