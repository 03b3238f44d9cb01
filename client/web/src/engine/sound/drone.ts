// A sound that lasts, such as an engine's. It fades by itself once it is no longer set.
import type { DroneRecipe } from "./recipes";

const GLIDE_S = 0.04;
const HOLD_S = 0.4;

export class Drone {
  private readonly tone: OscillatorNode | null = null;
  private readonly filter: BiquadFilterNode;
  private readonly volume: GainNode;

  constructor(
    private readonly recipe: DroneRecipe,
    output: AudioNode,
    noise: AudioBuffer,
  ) {
    const { context } = output;
    const source =
      recipe.wave === "noise"
        ? new AudioBufferSourceNode(context, { buffer: noise, loop: true })
        : (this.tone = new OscillatorNode(context, { type: recipe.wave }));
    this.filter = new BiquadFilterNode(context);
    this.volume = new GainNode(context, { gain: 0 });
    source.connect(this.filter).connect(this.volume).connect(output);
    source.start();
  }

  set(hz: number, loudness: number): void {
    const nowS = this.volume.context.currentTime;
    this.tone?.frequency.setTargetAtTime(hz, nowS, GLIDE_S);
    this.filter.frequency.setTargetAtTime(hz * this.recipe.brightness, nowS, GLIDE_S);
    this.volume.gain
      .cancelScheduledValues(nowS)
      .setTargetAtTime(loudness * this.recipe.gain, nowS, GLIDE_S)
      .setTargetAtTime(0, nowS + HOLD_S, GLIDE_S);
  }
}
