// Everything that is drawn of one match. draw() is the table of contents of a frame.
import type { Agents, Bodies, GameMap, Point, Replica, View } from "redoubt-client";
import { Group, type PerspectiveCamera, type Scene } from "three";
import type { Frame } from "../../../engine/game_client";
import type { GroundMarks } from "../../../engine/render/ground_marks";
import type { MapScene } from "../../../engine/render/map_scene";
import type { Sound } from "../../../engine/sound/sound";
import type { Builder } from "../input/builder";
import type { DefenseState } from "../state";
import { aurasInPlay } from "./auras";
import { RigidBodies } from "./bodies";
import { EventEffects } from "./event_effects";
import { FootEnemies } from "./foot_enemies";
import { HealthBars } from "./health_bars";
import { Landmarks } from "./landmarks";
import { Minimap } from "./minimap";
import { PREVIEWED_ROUTE, ROUTE } from "./palette";
import { Pings } from "./pings";
import { Ragdolls } from "./ragdolls";
import { ROUTE_ORDER, RouteLines, type Way } from "./routes";
import type { SceneContext } from "./scene_context";
import { Structures } from "./structures";
import { Turrets } from "./turrets";

export class Battlefield {
  private readonly context: SceneContext;
  private readonly routes: RouteLines;
  private readonly previewed: RouteLines;
  private readonly pings: Pings;
  private readonly overview: Minimap;

  private readonly footEnemies: FootEnemies;
  private readonly rigidBodies: RigidBodies;
  private readonly structures: Structures;
  private readonly landmarks: Landmarks;
  private readonly ragdolls: Ragdolls;
  private readonly eventEffects: EventEffects;
  private enemies: Agents;
  private bodies: Bodies;

  constructor(
    scene: Scene,
    private readonly mapScene: MapScene,
    private readonly state: DefenseState,
    private readonly replica: Replica,
    sound: Sound,
  ) {
    const { map, rules } = state;
    const { terrain, theme, decals, effects, zones, marks, materials } = mapScene;
    const bars = new HealthBars(scene);
    const context = (this.context = {
      scene,
      decals,
      effects,
      zones,
      bars,
      turrets: new Turrets(),
    });
    markLandmarks(marks, map);
    zones.markNoBuild(map.noBuild);
    const overRoutes = { ...context, scene: new Group() };
    overRoutes.scene.renderOrder = ROUTE_ORDER + 1;
    scene.add(overRoutes.scene);
    this.footEnemies = new FootEnemies(overRoutes, terrain, rules.enemies);
    this.ragdolls = new Ragdolls(scene, terrain, rules.enemies);
    this.rigidBodies = new RigidBodies(overRoutes, terrain, this.ragdolls, rules.enemies);
    this.eventEffects = new EventEffects(context, state, replica, this.ragdolls, marks, sound);
    this.structures = new Structures(context, materials, state);
    this.landmarks = new Landmarks(context, map);
    this.routes = new RouteLines(scene, terrain, ROUTE);
    this.previewed = new RouteLines(scene, terrain, PREVIEWED_ROUTE);
    this.pings = new Pings(context);
    this.overview = new Minimap(terrain, theme);
    this.enemies = replica.agentsAt(0);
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
  }

  /** The whole map as of the last frame, north up. The next call reuses its pixels. */
  minimap(): ImageData {
    const { overview } = this;
    overview.paint(this.state, this.enemies, this.bodies, this.replica.density());
    return new ImageData(overview.pixels, overview.width, overview.height);
  }

  draw(
    { tick, timeS, stepS }: Frame,
    camera: PerspectiveCamera,
    detailM: number,
    builder: Builder,
  ): void {
    const { state, replica, context } = this;
    const fullHealth = state.rules.baseHealth;
    const halted = state.match.over || state.match.roster.paused;

    replica.workAhead();
    const enemies = (this.enemies = replica.agentsAt(tick));
    this.bodies = replica.bodiesAt(tick);
    this.eventEffects.showUpTo(tick, camera);

    this.footEnemies.draw(enemies, replica.density(), camera, detailM, halted ? 0 : timeS);
    this.rigidBodies.draw(this.bodies, timeS);
    this.ragdolls.draw(stepS);
    this.structures.draw(builder, timeS);
    this.mapScene.materials.showCircles([
      ...state.mode.current.areas,
      ...aurasInPlay(state, builder),
    ]);
    this.landmarks.draw((state.latest?.baseHealth ?? fullHealth) / fullHealth, timeS);
    if (!halted) this.mapScene.marks.update(enemies, stepS);
    this.routes.draw(timeS, this.previewed.ways.length > 0 ? 0.4 : 0.9);
    this.previewed.draw(timeS, 1);
    this.pings.draw(camera, stepS);
    context.turrets.update(stepS);
    context.bars.flush();
    this.mapScene.draw(stepS);
  }
}

/** Wears the ground round the base and the spawns. */
function markLandmarks(marks: GroundMarks, map: GameMap): void {
  marks.trample(map.base, map.baseRadiusM * 2, 2.35);
  for (const spawn of map.spawns) {
    marks.trample(spawn, map.spawnRadiusM * 2, 1.57);
    marks.scorch(spawn, map.spawnRadiusM * 1.5, 7.14);
  }
}
