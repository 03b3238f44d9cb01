// Rally's own data, as plain objects. See protocol/rally.fbs for the meaning of each field.
import type { Point } from "../replication/types";

export { Happening, Look, Role } from "../../generated/rally/rally_generated";

export interface Controls {
  /** From -1 to 1. Against the way that the car is going, it brakes. */
  readonly throttle: number;
  /** From -1 for left to 1 for right. */
  readonly steer: number;
  readonly handbrake: boolean;
  readonly boost: boolean;
  readonly reset: boolean;
}

export const NO_CONTROLS: Controls = {
  throttle: 0,
  steer: 0,
  handbrake: false,
  boost: false,
  reset: false,
};

export interface CarSpec {
  readonly gravityMps2: number;
  readonly halfSizeM: Point;
  readonly halfTrackM: number;
  readonly halfWheelbaseM: number;
  readonly wheelRadiusM: number;
  readonly springLengthM: number;
  readonly springTravelM: number;
  readonly stiffness: number;
  readonly bumpDamping: number;
  readonly reboundDamping: number;
  readonly rollInfluence: number;
  readonly topSpeedMps: number;
  readonly grip: number;
}

export interface Setup {
  readonly rules: string;
  readonly durationS: number;
  /** 0 if only the clock ends the match. */
  readonly scoreToWin: number;
  /** One for each team, or none. */
  readonly homes: readonly Point[];
  readonly homeRadiusM: number;
  readonly car: CarSpec;
}

export interface Standing {
  readonly car: number;
  readonly score: number;
  readonly rank: number;
  readonly x: number;
  readonly z: number;
  /** NONE for a car of the AI's. */
  readonly seat: number;
  /** From 1, or 0 without teams. */
  readonly team: number;
}

export interface Status {
  readonly countdownTicks: number;
  readonly cars: number;
  /** The leaders and every player, by rank. */
  readonly standings: readonly Standing[];
  readonly teamScores: readonly number[];
  /** Once the match is over: the team, or else the car. 0 if nobody scored. */
  readonly winner: number;
}

export interface Blip {
  readonly x: number;
  readonly z: number;
  /** The car, or a flag's carrier. 0 for a flag that stands free. */
  readonly car: number;
  readonly team: number;
}

export interface OwnCar {
  readonly id: number;
  readonly position: Point;
  readonly rotation: Point & { readonly w: number };
  readonly velocity: Point;
  readonly spin: Point;
  readonly steer: number;
  /** The share that is left. */
  readonly boost: number;
  readonly boosting: boolean;
  readonly wheelsDown: number;
  readonly carrying: boolean;
  /** Nearest first, as are `cars`. */
  readonly flags: readonly Blip[];
  readonly cars: readonly Blip[];
}
