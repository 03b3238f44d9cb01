// Rally's sounds, and the engine of the car that the camera follows.
import { type DroneRecipe, type Recipe, sweep, tune } from "../../engine/sound/recipes";
import type { Sound } from "../../engine/sound/sound";
import type { CarPose } from "./scene/cars";

// prettier-ignore
export const SOUNDS = {
  count:   { cooldownS: 0.5,  layers: tune("square", 0.06, 0.08, 440) },
  go:      { cooldownS: 0.5,  layers: tune("square", 0.18, 0.09, 880) },
  pickup:  { cooldownS: 0.1,  layers: tune("triangle", 0.06, 0.25, 587, 880) },
  capture: { cooldownS: 0.1,  layers: tune("triangle", 0.07, 0.3, 659, 880, 1319) },
  taken:   { cooldownS: 0.2,  layers: tune("sine", 0.06, 0.12, 660, 494) },
  drop:    { cooldownS: 0.2,  layers: [sweep("sawtooth", 520, 140, 0.35, 0.12)] },
  crash:   { cooldownS: 0.12, layers: [sweep("noise", 2600, 180, 0.3, 0.5), sweep("sine", 110, 45, 0.22, 0.45)] },
  rescue:  { cooldownS: 0.5,  layers: [sweep("sine", 260, 900, 0.3, 0.15)] },
  horn:    { cooldownS: 0.1,  layers: [sweep("square", 392, 388, 0.5, 0.07), sweep("square", 494, 490, 0.5, 0.07)] },
} satisfies Record<string, Recipe>;

const ENGINE: DroneRecipe = { wave: "sawtooth", brightness: 5, gain: 0.1 };
const RUMBLE: DroneRecipe = { wave: "square", brightness: 3, gain: 0.05 };
const TYRES: DroneRecipe = { wave: "noise", brightness: 1, gain: 0.22 };
const GEAR_MPS = 8.5;
const IDLE_HZ = 44;

/** It rises through each gear, and falls at the change. */
export function engineHz(speedMps: number): number {
  const gears = Math.abs(speedMps) / GEAR_MPS;
  const gear = Math.min(3, Math.floor(gears));
  return IDLE_HZ + gear * 22 + (gears - gear) * 62;
}

export function playEngine(sound: Sound, car: CarPose, throttle: number): void {
  const hz = engineHz(car.speedMps) * (car.airborne ? 1.25 : 1);
  const loudness = 0.45 + 0.55 * Math.abs(throttle);
  sound.sustain(ENGINE, hz, loudness);
  sound.sustain(RUMBLE, hz / 2, loudness);
  const rolling = car.airborne ? 0 : Math.min(0.3, Math.abs(car.speedMps) / 90);
  sound.sustain(
    TYRES,
    car.skids ? 2400 : car.boosting ? 1100 : 420,
    car.skids || car.boosting ? 0.8 : rolling,
  );
}
