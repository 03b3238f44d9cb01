// How a driver's controls move the car. It mirrors server/games/rally/handling.cpp, which explains
// the numbers, and a test holds the two together.
import type { CarSpec, Controls } from "redoubt-client/rally";
import { MathUtils, Vector3 } from "three";
import { type Axle, type CarState, TICK_S, UP } from "./car_state";

const FULL_LOCK = 0.65;
const STEER_PER_S = 7;
const ENGINE_MPS2 = 13;
const REVERSE_MPS = 11;
const BRAKE_MPS2 = 19;
const COAST_MPS2 = 2.5;
const PARKING_MPS = 2;
const REAR_GRIP = 1.3;
const HANDBRAKE_GRIP = 0.5;
const HANDBRAKE_MPS2 = 8;
const HANDBRAKE_LOCK = 2;

const BOOST_MPS2 = 12;
const BOOST_SPEED = 1.45;
const BOOST_S = 2.5;
const REFILL_S = 9;
const LEAST_BOOST = 0.2;
const OVERSPEED_DRAG_MPS2 = 5;

const AIR_LEVELLING = 9;
const AIR_DAMPING_PER_S = 3;
const AIR_YAW = 3;

const torque = new Vector3();

function driveWheels(
  spec: CarSpec,
  { throttle, handbrake }: Controls,
  car: CarState,
): [Axle, Axle] {
  const { speedMps } = car;
  const front = { turn: 0, engine: 0, brake: 0, grip: spec.grip };
  if (throttle === 0) {
    front.brake = (Math.abs(speedMps) < PARKING_MPS ? BRAKE_MPS2 : COAST_MPS2) / 4;
  } else if (speedMps * Math.sign(throttle) < -1) {
    front.brake = (BRAKE_MPS2 * Math.abs(throttle)) / 4;
  } else {
    const topMps = throttle > 0 ? spec.topSpeedMps : REVERSE_MPS;
    front.engine = (ENGINE_MPS2 * throttle * Math.max(0, 1 - (speedMps / topMps) ** 2)) / 4;
  }
  const rear = handbrake
    ? { turn: 0, engine: 0, brake: HANDBRAKE_MPS2 / 4, grip: spec.grip * HANDBRAKE_GRIP }
    : { ...front, grip: spec.grip * REAR_GRIP };
  const lock =
    (spec.grip * spec.gravityMps2 * 2 * spec.halfWheelbaseM) / Math.max(1, speedMps ** 2);
  front.turn = -car.steer * Math.min(FULL_LOCK, lock * (handbrake ? HANDBRAKE_LOCK : 1));
  return [front, rear];
}

function boost(spec: CarSpec, wanted: boolean, car: CarState): void {
  car.boosting = wanted && car.boost > (car.boosting ? 0 : LEAST_BOOST);
  car.boost = MathUtils.clamp(car.boost + TICK_S / (car.boosting ? -BOOST_S : REFILL_S), 0, 1);
  let pushMps2 = car.boosting ? BOOST_MPS2 : 0;
  if (car.speedMps > spec.topSpeedMps * (car.boosting ? BOOST_SPEED : 1))
    pushMps2 = -OVERSPEED_DRAG_MPS2;
  car.velocity.addScaledVector(car.forward, pushMps2 * TICK_S);
}

function fly(car: CarState): void {
  torque
    .crossVectors(car.up, UP)
    .multiplyScalar(AIR_LEVELLING)
    .addScaledVector(UP, -car.steer * AIR_YAW)
    .addScaledVector(car.spin, -AIR_DAMPING_PER_S);
  car.spin.addScaledVector(torque, TICK_S);
}

/** Call it once before each tick's physics. Returns what the front and rear wheels do. */
export function applyControls(spec: CarSpec, controls: Controls, car: CarState): [Axle, Axle] {
  const steerStep = STEER_PER_S * TICK_S;
  car.steer += MathUtils.clamp(controls.steer - car.steer, -steerStep, steerStep);
  const axles = driveWheels(spec, controls, car);
  boost(spec, controls.boost, car);
  if (car.wheelsDown === 0) fly(car);
  return axles;
}
