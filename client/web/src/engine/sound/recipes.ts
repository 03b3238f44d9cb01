// How a sound is described: as a few sweeps of a tone or of filtered noise.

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

/** A sound that goes on: a tone or noise, through a low-pass filter that follows its pitch. */
export interface DroneRecipe {
  readonly wave: Layer["wave"];
  /** The filter's frequency, as a multiple of the pitch. */
  readonly brightness: number;
  readonly gain: number;
}

export function sweep(
  wave: Layer["wave"],
  from: number,
  to: number,
  lengthS: number,
  gain: number,
): Layer {
  return { wave, hz: [from, to], lengthS, gain };
}

export function tune(
  wave: OscillatorType,
  noteS: number,
  gain: number,
  ...notesHz: number[]
): Layer[] {
  return notesHz.map((hz, i) => ({ ...sweep(wave, hz, hz, noteS * 3, gain), delayS: i * noteS }));
}

// prettier-ignore
export const SHELL_SOUNDS = {
  refuse:  { cooldownS: 0.25, layers: tune("square", 0.07, 0.05, 156, 131) },
  chat:    { cooldownS: 0.3,  layers: tune("sine", 0.04, 0.12, 880) },
  ping:    { cooldownS: 0.3,  layers: tune("sine", 0.1, 0.2, 988, 1480) },
  victory: { cooldownS: 5,    layers: tune("triangle", 0.17, 0.28, 392, 523, 659, 784, 1047) },
  defeat:  { cooldownS: 5,    layers: tune("triangle", 0.32, 0.3, 294, 277, 233, 147) },
} satisfies Record<string, Recipe>;
