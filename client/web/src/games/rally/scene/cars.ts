// Draws cars: their bodies and wheels, and the dust, flames and tracks that they leave.
import type { CarSpec } from "redoubt-client/rally";
import { Color, Euler, MathUtils, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { Batch } from "../../../engine/render/batch";
import type { MapScene } from "../../../engine/render/map_scene";
import { CORNERS } from "../../../engine/render/models/model";
import type { RallyEffects } from "./effects";
import { carModel, wheelModel } from "./models";
import { SkidMarks } from "./skid_marks";

/** Farther from the camera than this, a car's wheels ignore the ground, and leave nothing. */
const NEAR_M = 90;
const MARK_M = 0.7;
/** A car that moves further in one frame has been put somewhere else. */
const LEAP_M = 12;
const WHEEL_TURN = 0.42;
const ONE = new Vector3(1, 1, 1);
const SHADE = new Color(0);

/** One car as it is drawn. The caller sets the first group in each frame. */
export class CarPose {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  readonly paint = new Color();
  boosting = false;
  skids = false;
  airborne = false;
  carrying = false;
  /** From -1 to 1. If it is null, it is guessed from how the car turns. */
  steer: number | null = null;

  speedMps = 0;
  readonly forward = new Vector3(0, 0, 1);
  readonly lastPosition = new Vector3(Infinity);
  shownSteer = 0;
  wheelRoll = 0;
  /** Where each wheel's track last ended. */
  readonly marks = CORNERS.map(() => new Vector3(Infinity));
}

export class Cars {
  private readonly bodies: Batch;
  private readonly wheels: Batch;
  private readonly skidMarks: SkidMarks;
  private readonly matrix = new Matrix4();
  private readonly spot = new Vector3();
  private readonly way = new Vector3();
  private readonly turn = new Quaternion();
  private readonly angles = new Euler(0, 0, 0, "YXZ");

  constructor(
    parent: Object3D,
    private readonly spec: CarSpec,
    private readonly map: MapScene,
    private readonly effects: RallyEffects,
  ) {
    this.bodies = new Batch(parent, carModel());
    this.wheels = new Batch(parent, wheelModel(spec.wheelRadiusM));
    this.skidMarks = new SkidMarks(parent);
  }

  /** `playedS` is how far the match has moved on since the last frame. */
  add(car: CarPose, eye: Vector3, playedS: number): void {
    const isNear = car.position.distanceTo(eye) < NEAR_M;
    if (playedS > 0) this.followMotion(car, playedS);
    this.bodies.place(this.matrix.compose(car.position, car.rotation, ONE)).paint(car.paint);
    for (let wheel = 0; wheel < CORNERS.length; wheel++) this.addWheel(car, wheel, isNear);
    if (!isNear) return;
    const { x, y, z } = car.position;
    const floorY = this.map.terrain.floorBelow(x, y, z);
    if (floorY !== undefined)
      this.map.decals.add(x, floorY + 0.05, z, 2.3).paint(SHADE, 0.45 / Math.max(1, y - floorY), 0);
    for (const side of car.boosting ? [0.35, -0.35] : []) {
      this.spot.set(side, -0.36, -2.15).applyQuaternion(car.rotation).add(car.position);
      this.effects.flame(this.spot, this.way.copy(car.forward).multiplyScalar(car.speedMps - 9));
    }
  }

  flush(): void {
    this.bodies.flush();
    this.wheels.flush();
  }

  private followMotion(car: CarPose, stepS: number): void {
    const forward = this.way.set(0, 0, 1).applyQuaternion(car.rotation);
    const moved = this.spot.subVectors(car.position, car.lastPosition);
    if (moved.length() < LEAP_M) {
      const aheadM = moved.dot(forward);
      const rightward = (car.forward.x * forward.z - car.forward.z * forward.x) / stepS;
      const guess = MathUtils.clamp(rightward * Math.sign(aheadM), -1, 1);
      car.speedMps = MathUtils.damp(car.speedMps, aheadM / stepS, 14, stepS);
      car.shownSteer = car.steer ?? MathUtils.damp(car.shownSteer, guess, 10, stepS);
      car.wheelRoll += aheadM / this.spec.wheelRadiusM;
    }
    car.forward.copy(forward);
    car.lastPosition.copy(car.position);
  }

  private addWheel(car: CarPose, wheel: number, isNear: boolean): void {
    const { spec, spot } = this;
    const [left, front] = CORNERS[wheel];
    spot
      .set(left * spec.halfTrackM, 0, front * spec.halfWheelbaseM)
      .applyQuaternion(car.rotation)
      .add(car.position);
    const floorY = isNear
      ? this.map.terrain.floorBelow(spot.x, spot.y, spot.z)
      : spot.y - spec.wheelRadiusM - 0.4;
    const slackM = spot.y - (floorY ?? -Infinity) - spec.wheelRadiusM;
    const dropM = MathUtils.clamp(
      slackM,
      spec.springLengthM - spec.springTravelM,
      spec.springLengthM,
    );
    spot.add(this.way.set(0, -dropM, 0).applyQuaternion(car.rotation));
    this.angles.set(car.wheelRoll, front > 0 ? -car.shownSteer * WHEEL_TURN : 0, 0);
    this.turn.setFromEuler(this.angles).premultiply(car.rotation);
    this.wheels.place(this.matrix.compose(spot, this.turn, ONE)).paint(car.paint);

    if (!isNear || front > 0) return;
    const touches = floorY !== undefined && slackM < spec.springLengthM;
    const mark = car.marks[wheel];
    if (touches)
      this.effects.dust(spot.setY(floorY), car.skids ? 30 : Math.abs(car.speedMps) * 0.45);
    if (!touches || !car.skids) mark.x = Infinity;
    else if (mark.distanceTo(spot) > MARK_M) {
      if (mark.distanceTo(spot) < LEAP_M) this.skidMarks.add(mark, spot);
      mark.copy(spot);
    }
  }
}
