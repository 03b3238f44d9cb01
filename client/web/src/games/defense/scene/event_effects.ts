// What each of the server's events looks and sounds like.
import type { GameEvent, Point, Replica } from "redoubt-client";
import { EventKind, Gait } from "redoubt-client/defense";
import { type Camera, Vector3 } from "three";
import type { GroundMarks } from "../../../engine/render/ground_marks";
import type { Sound } from "../../../engine/sound/sound";
import { type Cue, SOUNDS } from "../sounds";
import type { DefenseState } from "../state";
import { designOf } from "./models/towers";
import { vehicleOf } from "./models/vehicles";
import type { Ragdolls } from "./ragdolls";
import type { SceneContext } from "./scene_context";

/** A hidden tab draws nothing. Older events than this are dropped, not shown at once on return. */
const STALE_TICKS = 45;
const MUZZLE_M = 1.4;
const LARGEST_DEATH_M = 9;

export class EventEffects {
  private readonly muzzle = new Vector3();

  constructor(
    private readonly context: SceneContext,
    private readonly state: DefenseState,
    private readonly replica: Replica,
    private readonly ragdolls: Ragdolls,
    private readonly marks: GroundMarks,
    private readonly sound: Sound,
  ) {}

  showUpTo(tick: number, camera: Camera): void {
    this.replica.takeEvents(tick, (event) => {
      const cue = event.tick >= tick - STALE_TICKS && this.show(event);
      if (cue) this.sound.playAt(SOUNDS[cue], event.to, camera);
    });
  }

  /** Returns the sound that goes with it. */
  private show(event: GameEvent): Cue | null {
    const { kind, source, from, to, radius } = event;
    const { effects, turrets } = this.context;
    switch (kind) {
      case EventKind.shot:
        turrets.fire(source, from, to);
        return this.showShot(event);
      case EventKind.launch:
        turrets.fire(source, from, to);
        effects.launch(this.muzzleOf(from, to));
        return "cannon";
      case EventKind.blast:
        this.ragdolls.blast(to, radius);
        return this.explode(to, radius);
      case EventKind.death:
        return this.showDeath(source, to);
      case EventKind.arrival:
        effects.impact(to);
        this.sound.play(SOUNDS.alarm);
        return null;
      case EventKind.demolition:
        return this.explode(to, 2.5);
      default:
        return null;
    }
  }

  private showShot({ source, from, to, radius }: GameEvent): Cue {
    const { effects } = this.context;
    const muzzle = this.muzzleOf(from, to);
    const tower = this.state.structure(source);
    const kind = tower && this.state.rules.structures[tower.kind];
    switch (kind && designOf(kind)) {
      case "lance":
        effects.lance(muzzle, to);
        return "lance";
      case "flak":
        effects.flak(muzzle, to);
        return "flak";
      case "flame": {
        const radiusM = radius || (kind?.blastRadiusM ?? 0);
        effects.flame(muzzle, to, radiusM);
        this.marks.scorch(to, radiusM, 0.1);
        return "flame";
      }
      default:
        effects.shot(muzzle, to, !tower);
        return "gun";
    }
  }

  private showDeath(id: number, at: Point): Cue | null {
    const seen = this.replica.lastSeen(id);
    const kind = seen && this.state.rules.enemies.at(seen.kind);
    if (kind && kind.gait !== Gait.Foot) {
      const { flies, size } = vehicleOf(kind);
      if (!flies) return this.explode(at, Math.min(LARGEST_DEATH_M, 3 * size));
      this.context.effects.fireball(at, 2.2 * size);
      return "blast";
    }
    // The server goes on moving one that it has thrown.
    if (!seen?.isBody) this.ragdolls.die(seen?.kind ?? 0, at);
    return null;
  }

  private explode(at: Point, radiusM: number): Cue {
    this.context.effects.explosion(at, radiusM);
    this.marks.scorch(at, radiusM * 0.7, 1);
    return "blast";
  }

  private muzzleOf(from: Point, to: Point): Point {
    return this.muzzle.subVectors(to, from).clampLength(0, MUZZLE_M).add(from);
  }
}
