// Every sound of the game, as a few sweeps of a tone or of filtered noise.

export interface Layer {
  readonly wave: OscillatorType | "noise";
  /** Of the tone, or of the noise's low-pass filter. */
  readonly hz: readonly [start: number, end: number];
  readonly lengthS: number;
  readonly gain: number;
  readonly delayS?: number;
}

export interface Recipe {
  /** It is not played again sooner than this. */
  readonly cooldownS: number;
  readonly layers: readonly Layer[];
}

function sweep(
  wave: Layer["wave"],
  from: number,
  to: number,
  lengthS: number,
  gain: number,
): Layer {
  return { wave, hz: [from, to], lengthS, gain };
}

function tune(wave: OscillatorType, noteS: number, gain: number, ...notesHz: number[]): Layer[] {
  return notesHz.map((hz, i) => ({ ...sweep(wave, hz, hz, noteS * 3, gain), delayS: i * noteS }));
}

// prettier-ignore
export const RECIPES = {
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
  refuse:  { cooldownS: 0.25, layers: tune("square", 0.07, 0.05, 156, 131) },
  chat:    { cooldownS: 0.3,  layers: tune("sine", 0.04, 0.12, 880) },
  ping:    { cooldownS: 0.3,  layers: tune("sine", 0.1, 0.2, 988, 1480) },
  wave:    { cooldownS: 2,    layers: tune("sawtooth", 0.35, 0.08, 110, 165) },
  victory: { cooldownS: 5,    layers: tune("triangle", 0.17, 0.28, 392, 523, 659, 784, 1047) },
  defeat:  { cooldownS: 5,    layers: tune("triangle", 0.32, 0.3, 294, 277, 233, 147) },
} satisfies Record<string, Recipe>;

export type Cue = keyof typeof RECIPES;
