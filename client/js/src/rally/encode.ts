// Writes rally's inputs and commands.
import { Button, Verb } from "../../generated/rally/rally_generated";
import type { Action } from "../encode";
import type { Controls } from "./messages";

const AXIS_UNITS = 127;

export const HORN: Action = { type: "game", data: Uint8Array.of(Verb.Horn) };
export const SWITCH_TEAM: Action = { type: "game", data: Uint8Array.of(Verb.SwitchTeam) };

function units(axis: number): number {
  return Math.round(Math.max(-1, Math.min(1, axis)) * AXIS_UNITS);
}

/** The data of an Input. */
export function writeControls({ throttle, steer, handbrake, boost, reset }: Controls): Uint8Array {
  const buttons =
    (handbrake ? Button.Handbrake : 0) + (boost ? Button.Boost : 0) + (reset ? Button.Reset : 0);
  return Uint8Array.of(units(throttle), units(steer), buttons);
}

/** The controls as the server will read them. */
export function quantised(controls: Controls): Controls {
  const { throttle, steer } = controls;
  return { ...controls, throttle: units(throttle) / AXIS_UNITS, steer: units(steer) / AXIS_UNITS };
}
