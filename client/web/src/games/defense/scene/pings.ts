// The markers that players leave for each other: a bouncing pin, with ripples under it.
import type { Point } from "redoubt-client";
import { type Camera, type Color, Vector3 } from "three";
import { Batch } from "../../../engine/render/batch";
import { ball, drum, Model } from "../../../engine/render/models/model";
import type { SceneContext } from "./scene_context";

const LIFE_S = 4;
const MAX_PINGS = 16;
/** From farther away, a marker keeps its size on screen. */
const TRUE_SIZE_M = 60;

export class Pings {
  private pings: { at: Vector3; colour: Color; ageS: number }[] = [];
  private readonly pins: Batch;

  constructor(private readonly context: SceneContext) {
    const pin = new Model().add(
      { glow: 0.8 },
      drum([0, 0.7, 2], [0, 0, 0]),
      ball(0.9, [0, 2.4, 0], 1),
    );
    this.pins = new Batch(context.scene, pin.finish());
  }

  add(at: Point, colour: Color): void {
    this.pings = [
      ...this.pings.slice(1 - MAX_PINGS),
      { at: new Vector3().copy(at), colour, ageS: 0 },
    ];
  }

  draw(camera: Camera, stepS: number): void {
    for (const ping of this.pings) {
      const { at, colour, ageS } = ping;
      const size = Math.max(1, at.distanceTo(camera.position) / TRUE_SIZE_M);
      const hopM = (1 + Math.abs(Math.sin(ageS * 5))) * size;
      this.pins
        .stand(at.x, at.y + hopM, at.z, 0, size * Math.min(1, (LIFE_S - ageS) * 4))
        .paint(colour);
      for (const lag of [0, 0.5]) {
        const spread = (ageS + lag) % 1;
        this.context.decals
          .add(at.x, at.y, at.z, spread * 6 * size)
          .paint(colour, 1 - spread ** 2, 1);
      }
      ping.ageS += stepS;
    }
    while (this.pings.length > 0 && this.pings[0].ageS >= LIFE_S) this.pings.shift();
    this.pins.flush();
  }
}
