// Drives the player's own car ahead of the server, and sends the inputs that it used. Whenever the
// server says where the car really was, the later inputs are run again from there.
import { Phase, type SeatState, type Snapshot } from "redoubt-client";
import {
  type Controls,
  NO_CONTROLS,
  type OwnCar,
  quantised,
  type Status,
  writeControls,
} from "redoubt-client/rally";
import { Quaternion, Vector3 } from "three";
import { InputClock } from "../../../engine/match/input_clock";
import type { CarModel } from "./car_model";
import { CarState, TICK_S } from "./car_state";

/** The drawn error shrinks by a tenth in each frame at 60 Hz. */
const ERROR_HALF_LIFE_S = 0.11;
/** A larger correction is shown at once. */
const SNAP_M = 5;
const NO_TURN = new Quaternion();

export class Predictor {
  /** The car as it should be drawn. */
  readonly shown = new CarState();

  /** The server ignores the controls before this tick. */
  private startTick = Infinity;
  private readonly clock = new InputClock(1 / TICK_S);
  /** The car after `tick` ticks. Every earlier input has been sent. */
  private readonly car = new CarState();
  private tick = 0;
  private readonly sent = new Map<number, Controls>();
  private readonly next = new CarState();
  private readonly errorM = new Vector3();
  private readonly errorTurn = new Quaternion();
  private drawnAtS = 0;

  constructor(
    private readonly model: CarModel,
    private readonly send: (tick: number, data: Uint8Array) => void,
  ) {}

  /** Call it for each snapshot. */
  follow({ tick, phase }: Snapshot, { countdownTicks }: Status): void {
    if (phase !== Phase.Running) this.startTick = Infinity;
    else this.startTick = countdownTicks > 0 ? tick + countdownTicks : 0;
  }

  /** Returns how far the predicted car has moved by it. */
  correct(state: Pick<SeatState, "tick" | "timing">, truth: OwnCar, nowS: number): number {
    const { car, next: before } = this;
    this.clock.observe(state, nowS);
    const clockTick = this.clock.tickAt(nowS) ?? state.tick;
    // The clock has been set afresh, or no frame has been drawn for a while.
    if (this.tick < state.tick || this.tick > clockTick + 2) this.tick = state.tick;
    before.copy(car);
    car.copy(truth);
    for (const tick of this.sent.keys())
      if (tick < state.tick || tick >= this.tick) this.sent.delete(tick);
    for (let tick = state.tick; tick < this.tick; tick++)
      this.run(car, tick, this.sent.get(tick) ?? NO_CONTROLS);

    this.errorM.add(before.position).sub(car.position);
    this.errorTurn.multiply(before.rotation).multiply(car.rotation.clone().invert()).normalize();
    if (this.errorM.length() > SNAP_M) this.ease(0);
    return before.position.distanceTo(car.position);
  }

  /** Call it in each frame, with the controls as they are now. */
  advance(nowS: number, held: Controls): void {
    const { car, next, shown } = this;
    const controls = quantised(held);
    const clockTick = this.clock.tickAt(nowS) ?? this.tick;
    for (; this.tick + 1 <= clockTick; this.tick++) {
      this.sent.set(this.tick, controls);
      this.send(this.tick, writeControls(controls));
      this.clock.noteSent(this.tick);
      this.run(car, this.tick, controls);
    }
    // The tick under way is tried with the present controls, so a key shows in this very frame.
    this.run(next.copy(car), this.tick, controls);
    const share = Math.max(0, clockTick - this.tick);
    this.ease(0.5 ** (Math.max(0, nowS - this.drawnAtS) / ERROR_HALF_LIFE_S));
    this.drawnAtS = nowS;
    shown.copy(next).skids = next.skids;
    shown.position.lerpVectors(car.position, next.position, share).add(this.errorM);
    shown.rotation.slerpQuaternions(car.rotation, next.rotation, share).premultiply(this.errorTurn);
  }

  /** Holds the car where it is, until the next correction. */
  pause(): void {
    this.clock.stop();
  }

  private run(car: CarState, tick: number, controls: Controls): void {
    this.model.step(car, tick >= this.startTick ? controls : NO_CONTROLS);
  }

  private ease(shareLeft: number): void {
    this.errorM.multiplyScalar(shareLeft);
    this.errorTurn.slerp(NO_TURN, 1 - shareLeft);
  }
}
