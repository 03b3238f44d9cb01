// Dust, boost flames, sparks and confetti.
import type { Point } from "redoubt-client";
import { Color, type Object3D, type Vector3 } from "three";
import { Particles, type ParticleStyle } from "../../../engine/render/particles";
import { Sprites } from "../../../engine/render/sprites";
import type { Theme } from "../../../engine/render/themes";

function fade(start: number, end = start): [Color, Color] {
  return [new Color(start), new Color(end)];
}

// prettier-ignore
const STYLES = {
  flame:    { lifeS: 0.16, radiusM: [0.3, 0.08],  colour: fade(0x8fd0ff, 0xff7a20), opacity: 1,   light: 0.7 },
  spark:    { lifeS: 0.5,  radiusM: [0.08, 0.03], colour: fade(0xffe08a, 0xff6a10), opacity: 1,   light: 0.6, liftMps2: -14, trailS: 0.05 },
  confetti: { lifeS: 1.2,  radiusM: [0.2, 0.1],   colour: fade(0xffe25a, 0xffffff), opacity: 1,   light: 0.4, liftMps2: -7, dragPerS: 1.5 },
  ring:     { lifeS: 0.6,  radiusM: [0.5, 7],     colour: fade(0xffe25a),           opacity: 0.9, light: 1, shape: "ring" },
} satisfies Record<string, ParticleStyle>;

export class RallyEffects {
  /** For what is added anew in each frame. */
  readonly sprites: Sprites;
  private readonly particles = new Particles();
  private readonly dustStyle: ParticleStyle;
  private stepS = 0;

  constructor(
    parent: Object3D,
    private readonly decals: Sprites,
    theme: Theme,
  ) {
    this.sprites = new Sprites(parent, "puff");
    const colour = fade(theme.snowy ? 0xffffff : theme.trodden[1], theme.haze);
    this.dustStyle = {
      lifeS: 0.9,
      radiusM: [0.25, 1.1],
      colour,
      opacity: 0.3,
      light: 0,
      liftMps2: 1.5,
      dragPerS: 3,
    };
  }

  /** Call these two in each frame for as long as they last. */
  dust(at: Point, perS: number): void {
    if (Math.random() < perS * this.stepS) this.particles.burst(this.dustStyle, at, 1, 2.5);
  }

  flame(at: Point, velocity: Vector3): void {
    this.particles.emit(STYLES.flame, at).velocity.copy(velocity);
  }

  crash(at: Point, speedMps: number): void {
    this.particles.burst(STYLES.spark, at, Math.min(24, speedMps * 2), 9);
    this.puff(at);
  }

  puff(at: Point): void {
    this.particles.burst(this.dustStyle, at, 6, 6, 1.4);
  }

  celebrate(at: Point): void {
    this.particles.emit(STYLES.ring, at);
    this.particles.burst(STYLES.confetti, at, 36, 13);
  }

  draw(stepS: number): void {
    this.stepS = stepS;
    this.particles.draw(this.sprites, this.decals, stepS);
    this.sprites.flush();
  }
}
