// Plays the recipes through WebAudio. Without that, or before the first gesture, it is silent.
import type { Point } from "redoubt-client";
import { type Camera, MathUtils, Vector3 } from "three";
import { Drone } from "./drone";
import { Limiter } from "./limiter";
import type { DroneRecipe, Layer, Recipe } from "./recipes";

const VOLUME = 0.6;
const ATTACK_S = 0.005;
const SILENT = 0.001;
/** Nearer to the camera than this, a sound is at its loudest. */
const LOUDEST_M = 45;
const FAINTEST = 0.08;

interface AudioOutput {
  readonly context: AudioContext;
  readonly master: GainNode;
  readonly noise: AudioBuffer;
}

export class Sound {
  private audio: AudioOutput | null = null;
  private isMuted = false;
  private readonly limiter = new Limiter();
  private readonly drones = new Map<DroneRecipe, Drone>();
  private readonly offset = new Vector3();

  constructor() {
    // A browser starts audio only from a gesture.
    for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, this.wake);
  }

  get muted(): boolean {
    return this.isMuted;
  }

  set muted(muted: boolean) {
    this.isMuted = muted;
    if (this.audio) this.audio.master.gain.value = muted ? 0 : VOLUME;
  }

  play(recipe: Recipe): void {
    const audio = this.outputFor(recipe, false);
    if (!audio) return;
    for (const layer of recipe.layers) voice(audio, audio.master, layer, 1, 1);
  }

  /** Plays a sound in the scene, as heard from the camera. */
  playAt(recipe: Recipe, at: Point, camera: Camera): void {
    const offset = this.offset.copy(at).applyMatrix4(camera.matrixWorldInverse);
    const loudness = Math.min(1, LOUDEST_M / offset.length()) ** 1.5;
    const audio = loudness >= FAINTEST && this.outputFor(recipe, true);
    if (!audio) return;
    const panner = new StereoPannerNode(audio.context, { pan: offset.normalize().x });
    panner.connect(audio.master);
    const pitch = MathUtils.randFloat(0.88, 1.12);
    for (const layer of recipe.layers) voice(audio, panner, layer, loudness, pitch);
  }

  /** Keeps a sound going at that pitch and loudness, for as long as it is called in each frame. */
  sustain(recipe: DroneRecipe, hz: number, loudness: number): void {
    const { audio } = this;
    if (audio?.context.state !== "running") return;
    const drone = this.drones.get(recipe) ?? new Drone(recipe, audio.master, audio.noise);
    this.drones.set(recipe, drone);
    drone.set(hz, loudness);
  }

  private outputFor(recipe: Recipe, positional: boolean): AudioOutput | null {
    const { audio } = this;
    if (this.isMuted || audio?.context.state !== "running") return null;
    return this.limiter.admit(recipe, audio.context.currentTime, positional) ? audio : null;
  }

  private readonly wake = (): void => {
    if (typeof AudioContext === "undefined") return;
    this.audio ??= openOutput(this.isMuted ? 0 : VOLUME);
    if (this.audio.context.state !== "running") void this.audio.context.resume();
  };
}

function openOutput(gain: number): AudioOutput {
  const context = new AudioContext();
  const master = new GainNode(context, { gain });
  master.connect(new DynamicsCompressorNode(context)).connect(context.destination);
  const noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
  const samples = noise.getChannelData(0);
  for (let i = 0; i < samples.length; i++) samples[i] = Math.random() * 2 - 1;
  return { context, master, noise };
}

function voice(
  { context, noise }: AudioOutput,
  output: AudioNode,
  { wave, hz, lengthS, gain, delayS = 0 }: Layer,
  loudness: number,
  pitch: number,
): void {
  const startS = context.currentTime + delayS;
  const endS = startS + lengthS;
  const source =
    wave === "noise"
      ? new AudioBufferSourceNode(context, { buffer: noise, loop: true, playbackRate: pitch })
      : new OscillatorNode(context, { type: wave });
  const tuned = source instanceof OscillatorNode ? source : new BiquadFilterNode(context);
  if (tuned !== source) source.connect(tuned);
  tuned.frequency
    .setValueAtTime(hz[0] * pitch, startS)
    .exponentialRampToValueAtTime(hz[1] * pitch, endS);
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, startS)
    .linearRampToValueAtTime(gain * loudness, startS + ATTACK_S)
    .exponentialRampToValueAtTime(SILENT, endS);
  tuned.connect(envelope).connect(output);
  source.start(startS);
  source.stop(endS);
}
