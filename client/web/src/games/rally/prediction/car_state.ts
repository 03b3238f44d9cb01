// A car as the browser predicts it. It faces +z, so +x is to its left.
import type { OwnCar } from "redoubt-client/rally";
import { Quaternion, Vector3 } from "three";

export const TICK_S = 1 / 30;
export const UP = new Vector3(0, 1, 0);

/** What both wheels of an axle do. Forces are for one wheel, and for each kilogram of the car. */
export interface Axle {
  turn: number;
  engine: number;
  brake: number;
  grip: number;
}

type Motion = Omit<OwnCar, "id" | "carrying" | "flags" | "cars">;

export class CarState implements Motion {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  readonly velocity = new Vector3();
  readonly spin = new Vector3();
  steer = 0;
  boost = 1;
  boosting = false;
  wheelsDown = 0;
  /** Only a step sets it. */
  skids = false;

  private readonly axis = new Vector3();

  /** Valid until `forward` or `up` is next read. */
  get forward(): Vector3 {
    return this.axis.set(0, 0, 1).applyQuaternion(this.rotation);
  }

  get up(): Vector3 {
    return this.axis.copy(UP).applyQuaternion(this.rotation);
  }

  /** Negative in reverse. */
  get speedMps(): number {
    return this.velocity.dot(this.forward);
  }

  copy(other: Motion): this {
    const { x, y, z, w } = other.rotation;
    this.position.copy(other.position);
    this.rotation.set(x, y, z, w);
    this.velocity.copy(other.velocity);
    this.spin.copy(other.spin);
    ({
      steer: this.steer,
      boost: this.boost,
      boosting: this.boosting,
      wheelsDown: this.wheelsDown,
    } = other);
    return this;
  }
}
