// A fixed pool of short-lived sprites that fly, swell and fade.
import type { Point } from "redoubt-client";
import { Color, MathUtils, Vector3 } from "three";
import type { Sprites } from "./sprites";

const CAPACITY = 3000;

export interface ParticleStyle {
  readonly lifeS: number;
  readonly radiusM: readonly [start: number, end: number];
  readonly colour: readonly [start: Color, end: Color];
  readonly opacity: number;
  /** From 0 for smoke to 1 for pure light. */
  readonly light: number;
  readonly liftMps2?: number;
  readonly dragPerS?: number;
  /** It is drawn as a streak over the path of this long. */
  readonly trailS?: number;
  /** A beam stays put, and reaches as far as its velocity. A ring lies on the ground. */
  readonly shape?: "beam" | "ring";
}

class Particle {
  readonly position = new Vector3();
  readonly velocity = new Vector3();
  style: ParticleStyle | null = null;
  ageS = 0;
  lifeS = 0;
  scale = 1;
}

export class Particles {
  private readonly pool = Array.from({ length: CAPACITY }, () => new Particle());
  private readonly colour = new Color();
  private next = 0;

  /** When the pool is full, the oldest makes way. */
  emit(style: ParticleStyle, at: Point, scale = 1): Particle {
    const particle = this.pool[this.next];
    this.next = (this.next + 1) % CAPACITY;
    particle.style = style;
    particle.position.copy(at);
    particle.velocity.set(0, 0, 0);
    particle.ageS = 0;
    particle.lifeS = style.lifeS;
    particle.scale = scale;
    return particle;
  }

  /** Scatters some upwards and outwards. */
  burst(style: ParticleStyle, at: Point, count: number, speedMps: number, scale = 1): void {
    for (let i = 0; i < count; i++) {
      const particle = this.emit(style, at, scale * MathUtils.randFloat(0.7, 1.2));
      particle.lifeS *= MathUtils.randFloat(0.7, 1.3);
      particle.velocity.randomDirection().multiplyScalar(speedMps * MathUtils.randFloat(0.4, 1));
      particle.velocity.y = Math.abs(particle.velocity.y);
    }
  }

  /** Draws before it moves them, so that each shows at least once however slow the frames. */
  draw(sprites: Sprites, decals: Sprites, stepS: number): void {
    for (let i = 0; i < CAPACITY; i++) {
      const particle = this.pool[(this.next + i) % CAPACITY];
      const { style, position, velocity } = particle;
      if (!style) continue;
      const age = particle.ageS / particle.lifeS;
      const radiusM = MathUtils.lerp(style.radiusM[0], style.radiusM[1], Math.sqrt(age));
      const backS = style.shape === "beam" ? 1 : -Math.min(style.trailS ?? 0, particle.ageS);
      this.colour.lerpColors(style.colour[0], style.colour[1], age);
      (style.shape === "ring" ? decals : sprites)
        .add(position.x, position.y, position.z, radiusM * particle.scale)
        .stretch(velocity.x * backS, velocity.y * backS, velocity.z * backS)
        .paint(this.colour, style.opacity * (1 - age * age), style.light);

      if (!style.shape) {
        velocity.multiplyScalar(1 / (1 + (style.dragPerS ?? 0) * stepS));
        velocity.y += (style.liftMps2 ?? 0) * stepS;
        position.addScaledVector(velocity, stepS);
      }
      particle.ageS += stepS;
      if (particle.ageS >= particle.lifeS) particle.style = null;
    }
  }
}
