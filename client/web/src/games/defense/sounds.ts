// Tower defense's sounds.
import { type Recipe, sweep, tune } from "../../engine/sound/recipes";

// prettier-ignore
export const SOUNDS = {
  gun:     { cooldownS: 0.07, layers: [sweep("noise", 4200, 700, 0.08, 0.22), sweep("square", 210, 70, 0.05, 0.05)] },
  cannon:  { cooldownS: 0.15, layers: [sweep("sine", 150, 45, 0.25, 0.5), sweep("noise", 1100, 150, 0.22, 0.35)] },
  lance:   { cooldownS: 0.15, layers: [sweep("sawtooth", 2200, 120, 0.32, 0.11), sweep("noise", 7000, 1500, 0.12, 0.18)] },
  flak:    { cooldownS: 0.1,  layers: [sweep("noise", 2200, 300, 0.14, 0.3), sweep("triangle", 320, 110, 0.08, 0.2)] },
  flame:   { cooldownS: 0.22, layers: [sweep("noise", 500, 1300, 0.5, 0.3)] },
  blast:   { cooldownS: 0.12, layers: [sweep("noise", 1800, 60, 0.9, 0.8), sweep("sine", 95, 30, 0.6, 0.7)] },
  alarm:   { cooldownS: 1.2,  layers: tune("square", 0.13, 0.05, 440, 311) },
  build:   { cooldownS: 0.06, layers: [sweep("triangle", 190, 80, 0.12, 0.45), sweep("noise", 1500, 400, 0.06, 0.25)] },
  sell:    { cooldownS: 0.06, layers: tune("sine", 0.06, 0.16, 1319, 1760) },
  upgrade: { cooldownS: 0.06, layers: tune("triangle", 0.06, 0.22, 523, 659, 784) },
  offer:   { cooldownS: 1,    layers: tune("sine", 0.11, 0.18, 659, 880, 1109) },
  wave:    { cooldownS: 2,    layers: tune("sawtooth", 0.35, 0.08, 110, 165) },
} satisfies Record<string, Recipe>;

export type Cue = keyof typeof SOUNDS;
