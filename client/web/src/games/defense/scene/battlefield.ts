// Everything that is drawn of one match. draw() is the table of contents of a frame.
import type { Bodies, Enemies, Point, Replica, View } from "redoubt-client";
import { Group, type PerspectiveCamera, type Scene } from "three";
import type { Match } from "../../../engine/match/match";
import { Effects } from "../../../engine/render/effects";
import { GroundMarks } from "../../../engine/render/ground_marks";
import { GroundTexture } from "../../../engine/render/ground_texture";
import { NavmeshLines } from "../../../engine/render/navmesh_lines";
import { PREVIEWED_ROUTE, ROUTE } from "../../../engine/render/palette";
import { Props } from "../../../engine/render/props";
import { Sprites } from "../../../engine/render/sprites";
import { light } from "../../../engine/render/stage";
import { SurfaceMaterials } from "../../../engine/render/surface_materials";
import type { Terrain } from "../../../engine/render/terrain";
import { terrainMesh } from "../../../engine/render/terrain_mesh";
import { themeOf } from "../../../engine/render/themes";
import { ZoneTexture } from "../../../engine/render/zone_texture";
import { Sound } from "../../../engine/sound/sound";
import type { Builder } from "../input/builder";
import { RigidBodies } from "./bodies";
import { EventEffects } from "./event_effects";
import { FootEnemies } from "./foot_enemies";
import { HealthBars } from "./health_bars";
import { Landmarks } from "./landmarks";
import { Minimap } from "./minimap";
import { Pings } from "./pings";
import { Ragdolls } from "./ragdolls";
import { ROUTE_ORDER, RouteLines, type Way } from "./routes";
import type { SceneContext } from "./scene_context";
import { Structures } from "./structures";
import { Turrets } from "./turrets";

export interface Frame {
  /** The server's tick to show, with a fraction. */
  tick: number;
  timeS: number;
  /** Since the last frame. */
  stepS: number;
}

export class Battlefield {
  readonly sound = new Sound();
  readonly ground = new GroundTexture();
  private readonly context: SceneContext;
  private readonly surfaces: SurfaceMaterials;
  private readonly routes: RouteLines;
  private readonly previewed: RouteLines;
  private readonly pings: Pings;
  private readonly navmesh: NavmeshLines;
  private readonly overview: Minimap;

  private readonly marks: GroundMarks;
  private readonly footEnemies: FootEnemies;
  private readonly rigidBodies: RigidBodies;
  private readonly structures: Structures;
  private readonly landmarks: Landmarks;
  private readonly props: Props;
  private readonly ragdolls: Ragdolls;
  private readonly eventEffects: EventEffects;
  private enemies: Enemies;
  private bodies: Bodies;

  constructor(
    scene: Scene,
    terrain: Terrain,
    private readonly match: Match,
    private readonly replica: Replica,
  ) {
    const { map, rules } = match.welcome;
    const theme = themeOf(map.theme);
    const decals = new Sprites(scene, "decal");
    const context = (this.context = {
      scene,
      decals,
      effects: new Effects(scene, decals),
      bars: new HealthBars(scene),
      turrets: new Turrets(),
      zones: new ZoneTexture(map),
    });
    light(scene, theme);
    this.marks = new GroundMarks(map);
    this.surfaces = new SurfaceMaterials(terrain, theme, this.marks, context.zones, this.ground);
    this.props = new Props(scene, theme);
    scene.add(terrainMesh(terrain, theme, this.surfaces, this.props));
    const overRoutes = { ...context, scene: new Group() };
    overRoutes.scene.renderOrder = ROUTE_ORDER + 1;
    scene.add(overRoutes.scene);
    this.footEnemies = new FootEnemies(overRoutes, terrain, rules.enemies);
    this.ragdolls = new Ragdolls(scene, terrain, rules.enemies);
    this.rigidBodies = new RigidBodies(overRoutes, terrain, this.ragdolls, rules.enemies);
    this.eventEffects = new EventEffects(
      context,
      match,
      replica,
      this.ragdolls,
      this.marks,
      this.sound,
    );
    this.structures = new Structures(context, this.surfaces, match);
    this.landmarks = new Landmarks(context, map);
    this.routes = new RouteLines(scene, terrain, ROUTE);
    this.previewed = new RouteLines(scene, terrain, PREVIEWED_ROUTE);
    this.pings = new Pings(context);
    this.navmesh = new NavmeshLines(scene);
    this.overview = new Minimap(terrain, theme);
    this.enemies = replica.enemiesAt(0);
    this.bodies = replica.bodiesAt(0);
  }

  showRoutes(routes: readonly Way[]): void {
    this.routes.show(routes);
    this.overview.showRoutes(routes);
  }

  /** The routes as they would be after a build. With none, the preview ends. */
  previewRoutes(routes: readonly Way[]): void {
    this.previewed.show(routes);
  }

  /** Call it when the camera has moved. */
  lookAt(view: View): void {
    this.footEnemies.lookAt(view);
  }

  /** Tints the refused sites of the player's plan. */
  refusePlan(refused: readonly boolean[]): void {
    this.structures.planRefused = refused;
  }

  ping(at: Point, player: number): void {
    this.pings.add(at, this.structures.colourOf(player));
    this.sound.play("ping");
  }

  /** Shows the partitions, or hides both them and the navmesh. */
  inspect(on: boolean): void {
    this.surfaces.showPartitions(on ? this.match.welcome.map.regionM : 0);
    if (!on) this.navmesh.show(new Float32Array());
  }

  showNavmesh(edges: Float32Array): void {
    this.navmesh.show(edges);
  }

  /** The whole map as of the last frame, north up. The next call reuses its pixels. */
  minimap(): ImageData {
    const { overview } = this;
    overview.paint(this.match, this.enemies, this.bodies, this.replica.density());
    return new ImageData(overview.pixels, overview.width, overview.height);
  }

  draw(
    { tick, timeS, stepS }: Frame,
    camera: PerspectiveCamera,
    detailM: number,
    builder: Builder,
  ): void {
    const { match, replica, context } = this;
    const fullHealth = match.welcome.rules.baseHealth;
    const halted = match.over || match.roster.paused;

    replica.workAhead();
    const enemies = (this.enemies = replica.enemiesAt(tick));
    this.bodies = replica.bodiesAt(tick);
    this.eventEffects.showUpTo(tick, camera);

    this.footEnemies.draw(enemies, replica.density(), camera, detailM, halted ? 0 : timeS);
    this.rigidBodies.draw(this.bodies, timeS);
    this.ragdolls.draw(stepS);
    this.structures.draw(builder, timeS);
    this.props.draw(context.effects);
    this.landmarks.draw((match.latest?.baseHealth ?? fullHealth) / fullHealth, timeS);
    this.ground.update(stepS);
    if (!halted) this.marks.update(enemies, stepS);
    this.routes.draw(timeS, this.previewed.ways.length > 0 ? 0.4 : 0.9);
    this.previewed.draw(timeS, 1);
    this.pings.draw(camera, stepS);
    context.turrets.update(stepS);
    context.effects.draw(stepS);
    context.bars.flush();
    context.decals.flush();
  }
}
