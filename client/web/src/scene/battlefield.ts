// Everything that is drawn of one match. draw() is the table of contents of a frame.
import { type PerspectiveCamera, type Scene, Vector3 } from "three";
import type { Builder } from "../input/builder";
import type { Land } from "../match/land";
import type { Match } from "../match/match";
import type { Replica } from "../replication/replica";
import {
  type Bodies,
  type Enemies,
  EventKind,
  type GameEvent,
  type Point,
  Role,
} from "../replication/types";
import { Sound } from "../sound/sound";
import { RigidBodies } from "./bodies";
import { Effects } from "./effects";
import { HealthBars } from "./health_bars";
import { Horde } from "./horde";
import type { Kit } from "./kit";
import { Landmarks } from "./landmarks";
import { Minimap } from "./minimap";
import { NavmeshLines } from "./navmesh_lines";
import { PREVIEWED_ROUTE, ROUTE } from "./palette";
import { Pings } from "./pings";
import { RouteLines, type Way } from "./routes";
import { Sprites } from "./sprites";
import { Structures } from "./structures";
import { Surfaces } from "./surfaces";
import { terrain } from "./terrain";
import { themeOf } from "./themes";
import { Turrets } from "./turrets";
import { Wear } from "./wear";

/** A hidden tab draws nothing. Older events than this are dropped, not shown at once on return. */
const STALE_TICKS = 45;
const MUZZLE_M = 1.4;

export interface Moment {
  /** The server's tick to show, with a fraction. */
  tick: number;
  timeS: number;
  /** Since the last frame. */
  stepS: number;
}

export class Battlefield {
  readonly sound = new Sound();
  private readonly kit: Kit;
  private readonly surfaces: Surfaces;
  private readonly routes: RouteLines;
  private readonly previewed: RouteLines;
  private readonly pings: Pings;
  private readonly navmesh: NavmeshLines;
  private readonly overview: Minimap;
  private enemies: Enemies;
  private readonly wear: Wear;
  private readonly horde: Horde;
  private readonly rigidBodies: RigidBodies;
  private readonly structures: Structures;
  private readonly landmarks: Landmarks;
  private readonly muzzle = new Vector3();
  private bodies: Bodies;
  private tick = 0;

  constructor(
    scene: Scene,
    land: Land,
    private readonly match: Match,
    private readonly replica: Replica,
  ) {
    this.kit = {
      scene,
      effects: new Effects(scene),
      bars: new HealthBars(scene),
      decals: new Sprites(scene, "decal"),
      turrets: new Turrets(),
    };
    this.wear = new Wear(land.map);
    const surfaces = (this.surfaces = new Surfaces(land, this.wear));
    scene.add(terrain(land, surfaces));
    this.horde = new Horde(this.kit, land);
    this.rigidBodies = new RigidBodies(this.kit);
    this.structures = new Structures(this.kit, surfaces, match);
    this.landmarks = new Landmarks(this.kit, land.map);
    this.routes = new RouteLines(scene, land, ROUTE);
    this.previewed = new RouteLines(scene, land, PREVIEWED_ROUTE);
    this.pings = new Pings(this.kit);
    this.navmesh = new NavmeshLines(scene);
    this.overview = new Minimap(land, themeOf(land.map.theme));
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

  /** Tints the structure in the player's hand. */
  refusePlan(refused: boolean): void {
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
    { tick, timeS, stepS }: Moment,
    camera: PerspectiveCamera,
    detailM: number,
    builder: Builder,
  ): void {
    const { match, replica, kit } = this;
    const fullHealth = match.welcome.rules.baseHealth;
    const enemies = (this.enemies = replica.enemiesAt(tick));
    this.tick = tick;
    this.bodies = replica.bodiesAt(tick);
    replica.takeEvents(tick, this.show);

    this.horde.draw(enemies, replica.density(), camera, detailM, match.over ? 0 : timeS, stepS);
    this.rigidBodies.draw(this.bodies, timeS);
    this.structures.draw(builder);
    this.landmarks.draw((match.latest?.baseHealth ?? fullHealth) / fullHealth, timeS);
    if (!match.over) this.wear.update(enemies, stepS);
    this.routes.draw(timeS, this.previewed.ways.length > 0 ? 0.4 : 0.7);
    this.previewed.draw(timeS, 1);
    this.pings.draw(camera, stepS);
    kit.turrets.update(stepS);
    kit.effects.draw(stepS);
    kit.bars.flush();
    kit.decals.flush();
  }

  private readonly show = ({ tick, kind, source, from, to, radius }: GameEvent): void => {
    if (tick < this.tick - STALE_TICKS) return;
    const { effects, turrets } = this.kit;
    switch (kind) {
      case EventKind.shot:
        turrets.fire(source, from, to);
        effects.shot(this.muzzleOf(from, to), to, !this.match.structure(source));
        break;
      case EventKind.launch:
        turrets.fire(source, from, to);
        effects.launch(this.muzzleOf(from, to));
        break;
      case EventKind.blast:
        effects.explosion(to, radius);
        this.wear.scorch(to, radius * 0.7);
        break;
      case EventKind.death:
        this.showDeath(source, to);
        break;
      case EventKind.arrival:
        effects.explosion(to, 1);
        break;
      case EventKind.demolition:
        effects.explosion(to, 2.5);
        this.wear.scorch(to, 2.5);
        break;
    }
  };

  private showDeath(id: number, at: Point): void {
    const row = this.bodies.id.indexOf(id);
    const role = row >= 0 && row < this.bodies.count ? this.bodies.role[row] : undefined;
    if (role === Role.vehicle || role === Role.wreck) {
      this.kit.effects.explosion(at, 3);
    } else if (role === undefined) {
      this.horde.fall(at);
      this.kit.effects.dust(at, 0.4);
    }
  }

  private muzzleOf(from: Point, to: Point): Point {
    return this.muzzle.subVectors(to, from).clampLength(0, MUZZLE_M).add(from);
  }
}
