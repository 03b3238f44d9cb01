// Everything that is drawn of one match. draw() is the table of contents of a frame.
import { type PerspectiveCamera, type Scene, Vector3 } from "three";
import type { Builder } from "../input/builder";
import type { Land } from "../match/land";
import type { Match } from "../match/match";
import type { Replica } from "../replication/replica";
import { type Bodies, EventKind, type GameEvent, type Point, Role } from "../replication/types";
import { RigidBodies } from "./bodies";
import { Effects } from "./effects";
import { HealthBars } from "./health_bars";
import { Horde } from "./horde";
import { Landmarks } from "./landmarks";
import type { Props } from "./props";
import { Structures } from "./structures";
import { Surfaces } from "./surfaces";
import { terrain } from "./terrain";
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
  private readonly props: Props;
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
    this.props = {
      scene,
      effects: new Effects(scene),
      bars: new HealthBars(scene),
      turrets: new Turrets(),
    };
    this.wear = new Wear(land.map);
    const surfaces = new Surfaces(land, this.wear);
    scene.add(terrain(land, surfaces));
    this.horde = new Horde(this.props, land);
    this.rigidBodies = new RigidBodies(this.props);
    this.structures = new Structures(this.props, surfaces, match);
    this.landmarks = new Landmarks(this.props, land.map);
    this.bodies = replica.bodiesAt(0);
  }

  draw(
    { tick, timeS, stepS }: Moment,
    camera: PerspectiveCamera,
    detailM: number,
    builder: Builder,
  ): void {
    const { match, replica, props } = this;
    const fullHealth = match.welcome.rules.baseHealth;
    const enemies = replica.enemiesAt(tick);
    this.tick = tick;
    this.bodies = replica.bodiesAt(tick);
    replica.takeEvents(tick, this.show);

    this.horde.draw(enemies, replica.density(), camera, detailM, match.over ? 0 : timeS, stepS);
    this.rigidBodies.draw(this.bodies, timeS);
    this.structures.draw(builder);
    this.landmarks.draw((match.latest?.baseHealth ?? fullHealth) / fullHealth, timeS);
    if (!match.over) this.wear.update(enemies, stepS);
    props.turrets.update(stepS);
    props.effects.draw(stepS);
    props.bars.flush();
  }

  private readonly show = ({ tick, kind, source, from, to, radius }: GameEvent): void => {
    if (tick < this.tick - STALE_TICKS) return;
    const { effects, turrets } = this.props;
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
      this.props.effects.explosion(at, 3);
    } else if (role === undefined) {
      this.horde.fall(at);
      this.props.effects.dust(at, 0.4);
    }
  }

  private muzzleOf(from: Point, to: Point): Point {
    return this.muzzle.subVectors(to, from).clampLength(0, MUZZLE_M).add(from);
  }
}
