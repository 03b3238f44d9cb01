// The base, and the places where the enemy enters.
import type { GameMap } from "redoubt-client";
import { Color, Vector3 } from "three";
import { Batch } from "../../../engine/render/batch";
import { keep, spawnRing } from "./models/landmarks";
import { ENEMY, HOME } from "./palette";
import type { SceneContext } from "./scene_context";

const MODEL_RADIUS_M = 4;
const GOLD = new Color(HOME);
const RED = new Color(ENEMY);
/** Where fires break out on the keep, one after another, as its health falls. */
const FIRES = [
  new Vector3(2, 4.5, 2),
  new Vector3(-2, 4.5, -2),
  new Vector3(0, 7.5, 0),
  new Vector3(2, 4.5, -2),
  new Vector3(-2, 4.5, 2),
];

export class Landmarks {
  private readonly keep: Batch;
  private readonly spot = new Vector3();

  constructor(
    private readonly context: SceneContext,
    private readonly map: GameMap,
  ) {
    this.keep = new Batch(context.scene, keep());
    const rings = new Batch(context.scene, spawnRing());
    for (const { x, y, z } of map.spawns) {
      rings.stand(x, y, z, 0, map.spawnRadiusM / MODEL_RADIUS_M).paint(RED);
    }
    rings.flush();
  }

  /** `baseHealth` runs from 0 to 1. */
  draw(baseHealth: number, timeS: number): void {
    const { base, baseRadiusM, spawns } = this.map;
    const { effects } = this.context;
    const scale = baseRadiusM / MODEL_RADIUS_M;
    this.keep.stand(base.x, base.y, base.z, 0, scale).paint(GOLD, Math.sin(timeS * 5));
    this.keep.flush();
    const fires = Math.min(FIRES.length, Math.floor((1 - baseHealth) * FIRES.length));
    for (let i = 0; i < fires; i++)
      effects.burn(this.spot.copy(base).addScaledVector(FIRES[i], scale));
    for (let i = 0; i < spawns.length; i++) effects.smoulder(spawns[i]);
  }
}
