// Where each tower and tank points: towards its last shot.
import type { Point } from "redoubt-client";
import { MathUtils } from "three";

const TURN_PER_S = 18;
const RECOIL_RETURN_PER_S = 7;

export interface Aim {
  /** The barrel points along (sin, 0, cos). */
  yaw: number;
  goalYaw: number;
  /** 1 on firing, then back to 0. */
  recoil: number;
  lastDrawn: number;
}

/** The turn from one angle to another by the shorter way, from -π to π. */
export function shorterTurn(from: number, to: number): number {
  return MathUtils.euclideanModulo(to - from + Math.PI, 2 * Math.PI) - Math.PI;
}

export class Turrets {
  private readonly aims = new Map<number, Aim>();
  private frame = 0;
  private stepS = 0;

  fire(id: number, from: Point, to: Point): void {
    const goalYaw = Math.atan2(to.x - from.x, to.z - from.z);
    const yaw = this.aims.get(id)?.yaw ?? goalYaw;
    this.aims.set(id, { yaw, goalYaw, recoil: 1, lastDrawn: this.frame });
  }

  /** Undefined until it has fired. A turret not asked for on a frame is forgotten. */
  aimOf(id: number): Readonly<Aim> | undefined {
    const aim = this.aims.get(id);
    if (aim) aim.lastDrawn = this.frame;
    return aim;
  }

  update(stepS: number): void {
    this.stepS = stepS;
    this.aims.forEach(this.advance);
    this.frame++;
  }

  private readonly advance = (aim: Aim, id: number): void => {
    aim.yaw += shorterTurn(aim.yaw, aim.goalYaw) * (1 - Math.exp(-TURN_PER_S * this.stepS));
    aim.recoil *= Math.exp(-RECOIL_RETURN_PER_S * this.stepS);
    if (aim.lastDrawn !== this.frame) this.aims.delete(id);
  };
}
