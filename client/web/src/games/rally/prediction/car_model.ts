// Steps one car over the map. Its springs and tyres act as those of the server's do. Its chassis
// meets the map only roughly, and meets no other car or crate.
import type { CarSpec, Controls } from "redoubt-client/rally";
import { MathUtils, Quaternion, Vector3 } from "three";
import { type Axle, type CarState, TICK_S } from "./car_state";
import { applyControls } from "./handling";
import { Hit, type Surface } from "./surface";

const SUBSTEPS = 2;
const STEP_S = TICK_S / SUBSTEPS;
const LEAST_SUPPORT = 0.3;
const SKID_SHARE = 0.6;
const PARKED_MPS = 0.5;
/** The share of its sideways slip that a tyre takes out in one step. */
const SIDE_GRIP = 0.2;
/** A tyre gives twice as much along its way as across it. */
const FORWARD_WEIGHT = 0.5;
/** The share of an overlap that is pushed out in one step. */
const PUSH_OUT = 0.2;
const RESTITUTION = 0.25;
const CONTACT_PASSES = 3;

class Wheel {
  readonly hit = new Hit();
  /** From the car's centre to where it touches. */
  readonly arm = new Vector3();
  readonly across = new Vector3();
  readonly along = new Vector3();
  touches = false;
  load = 0;
  sideImpulse = 0;
  forwardImpulse = 0;

  constructor(readonly mount: Vector3) {}

  get isFront(): boolean {
    return this.mount.z > 0;
  }
}

/** The car's mass is one. */
export class CarModel {
  private readonly wheels: Wheel[];
  private readonly corners: Vector3[];
  private readonly inertia: Vector3;
  private readonly hit = new Hit();
  private readonly from = new Vector3();
  private readonly travel = new Vector3();
  private readonly torque = new Vector3();
  private readonly moment = new Vector3();
  private readonly turn = new Quaternion();

  constructor(
    private readonly spec: CarSpec,
    private readonly surface: Surface,
  ) {
    const { x, y, z } = spec.halfSizeM;
    const sides = [1, -1];
    this.wheels = sides.flatMap((front) =>
      sides.map(
        (left) => new Wheel(new Vector3(left * spec.halfTrackM, 0, front * spec.halfWheelbaseM)),
      ),
    );
    this.corners = sides.flatMap((i) =>
      sides.flatMap((j) => sides.map((k) => new Vector3(i * x, j * y, k * z))),
    );
    this.inertia = new Vector3(y * y + z * z, x * x + z * z, x * x + y * y).divideScalar(3);
  }

  /** Advances the car by one tick. */
  step(car: CarState, controls: Controls): void {
    const axles = applyControls(this.spec, controls, car);
    for (let i = 0; i < SUBSTEPS; i++) {
      car.velocity.y -= this.spec.gravityMps2 * STEP_S;
      for (const wheel of this.wheels) this.findContact(car, wheel);
      const down = this.wheels.filter((wheel) => wheel.touches);
      [car.wheelsDown, car.skids] = [down.length, false];
      for (const { arm, hit, load } of down) this.push(car, arm, hit.normal, load * STEP_S);
      for (const wheel of down) this.findGrip(car, wheel, axles[wheel.isFront ? 0 : 1]);
      for (const wheel of down) this.applyGrip(car, wheel);
      const isHeld =
        down.length === this.wheels.length &&
        axles.every(({ brake, engine }) => brake > 0 && engine === 0);
      if (isHeld && car.velocity.length() < PARKED_MPS) car.velocity.projectOnVector(car.up);
      this.collide(car);
      car.position.addScaledVector(car.velocity, STEP_S);
      this.turn.setFromAxisAngle(
        this.travel.copy(car.spin).normalize(),
        car.spin.length() * STEP_S,
      );
      car.rotation.premultiply(this.turn).normalize();
    }
  }

  private findContact(car: CarState, wheel: Wheel): void {
    const { spec, from, travel } = this;
    const { hit, arm } = wheel;
    const reachM = spec.springLengthM + spec.wheelRadiusM;
    arm.copy(wheel.mount).applyQuaternion(car.rotation);
    travel.copy(car.up).multiplyScalar(-reachM);
    const hits = this.surface.cast(from.addVectors(car.position, arm), travel, hit);
    const support = hit.normal.dot(car.up);
    wheel.touches = hits && support >= LEAST_SUPPORT;
    if (!wheel.touches) return;
    arm.addScaledVector(travel, hit.fraction);
    const squeezeM = Math.min(reachM * (1 - hit.fraction), spec.springTravelM);
    const riseMps = this.speedAlong(car, arm, hit.normal);
    const damping = riseMps < 0 ? spec.bumpDamping : spec.reboundDamping;
    wheel.load = Math.max(0, (spec.stiffness * squeezeM - damping * riseMps) / support);
  }

  private findGrip(car: CarState, wheel: Wheel, { turn, engine, brake, grip }: Axle): void {
    const { arm, across, along, hit } = wheel;
    across.set(-1, 0, turn).applyQuaternion(car.rotation).projectOnPlane(hit.normal).normalize();
    along.crossVectors(hit.normal, across);
    const side = SIDE_GRIP * this.impulseToStop(car, arm, across);
    const braking = this.impulseToStop(car, arm, along) / car.wheelsDown;
    const forward =
      engine !== 0 ? engine * STEP_S : MathUtils.clamp(braking, -brake * STEP_S, brake * STEP_S);
    const asked = Math.hypot(forward * FORWARD_WEIGHT, side);
    const most = wheel.load * STEP_S * grip;
    const share = asked > most ? most / asked : 1;
    [wheel.sideImpulse, wheel.forwardImpulse] = [side * share, forward * share];
    car.skids ||= !wheel.isFront && share < SKID_SHARE;
  }

  private applyGrip(
    car: CarState,
    { arm, across, along, sideImpulse, forwardImpulse }: Wheel,
  ): void {
    this.push(car, arm, along, forwardImpulse);
    const { up } = car;
    arm.addScaledVector(up, -up.dot(arm) * (1 - this.spec.rollInfluence));
    this.push(car, arm, across, sideImpulse);
  }

  /** Keeps the chassis' corners out of the map. */
  private collide(car: CarState): void {
    const { hit, travel } = this;
    const contacts = [];
    for (const corner of this.corners) {
      if (!this.surface.cast(car.position, travel.copy(corner).applyQuaternion(car.rotation), hit))
        continue;
      const depthM = -travel.dot(hit.normal) * (1 - hit.fraction);
      const bounceMps = Math.max(0, -RESTITUTION * this.speedAlong(car, travel, hit.normal));
      contacts.push({
        arm: travel.clone(),
        normal: hit.normal.clone(),
        outMps: bounceMps + (PUSH_OUT * depthM) / STEP_S,
      });
    }
    for (let pass = 0; pass < CONTACT_PASSES; pass++) {
      for (const { arm, normal, outMps } of contacts) {
        this.push(car, arm, normal, Math.max(0, this.impulseToStop(car, arm, normal, outMps)));
      }
    }
  }

  private speedAlong(car: CarState, arm: Vector3, way: Vector3): number {
    return this.torque.crossVectors(car.spin, arm).add(car.velocity).dot(way);
  }

  /** The impulse at a point that brings its speed along `way` to `leftMps`. */
  private impulseToStop(car: CarState, arm: Vector3, way: Vector3, leftMps = 0): number {
    const changeMps = leftMps - this.speedAlong(car, arm, way);
    return changeMps / (1 + this.spinFrom(car, arm, way).dot(this.moment.crossVectors(arm, way)));
  }

  private push(car: CarState, arm: Vector3, way: Vector3, impulse: number): void {
    car.velocity.addScaledVector(way, impulse);
    car.spin.addScaledVector(this.spinFrom(car, arm, way), impulse);
  }

  /** What a unit impulse adds to the spin. */
  private spinFrom({ rotation }: CarState, arm: Vector3, way: Vector3): Vector3 {
    return this.torque
      .crossVectors(arm, way)
      .applyQuaternion(this.turn.copy(rotation).conjugate())
      .divide(this.inertia)
      .applyQuaternion(rotation);
  }
}
