// Tracers, beams, flames, explosions and smoke.
import type { Point } from "redoubt-client";
import { Color, MathUtils, type Object3D, Vector3 } from "three";
import { Particles, type ParticleStyle } from "./particles";
import { Sprites } from "./sprites";

function fade(start: number, end = start): [Color, Color] {
  return [new Color(start), new Color(end)];
}

// prettier-ignore
const STYLES = {
  tracer:  { lifeS: 0.13, radiusM: [0.13, 0.08], colour: fade(0xffe27a),           opacity: 1,    light: 0.6, trailS: 0.09 },
  hostile: { lifeS: 0.18, radiusM: [0.2, 0.12],  colour: fade(0xff5a30),           opacity: 1,    light: 0.5, trailS: 0.12 },
  flash:   { lifeS: 0.1,  radiusM: [0.7, 0.9],   colour: fade(0xffe9a0, 0xff9a30), opacity: 1,    light: 0.8 },
  fire:    { lifeS: 0.6,  radiusM: [0.7, 1.5],   colour: fade(0xffc030, 0xc02800), opacity: 0.95, light: 0.35, liftMps2: 6, dragPerS: 5 },
  spark:   { lifeS: 0.7,  radiusM: [0.12, 0.05], colour: fade(0xffe08a, 0xff6a10), opacity: 1,    light: 0.6, liftMps2: -14, trailS: 0.06 },
  clod:    { lifeS: 1,    radiusM: [0.2, 0.16],  colour: fade(0x3d2f22),           opacity: 1,    light: 0, liftMps2: -16, trailS: 0.02 },
  smoke:   { lifeS: 1.9,  radiusM: [0.5, 1.7],   colour: fade(0x2c2826, 0x807c78), opacity: 0.55, light: 0, liftMps2: 4, dragPerS: 2 },
  dust:    { lifeS: 0.8,  radiusM: [0.3, 1],     colour: fade(0xd8c8a4),           opacity: 0.5,  light: 0, dragPerS: 4 },
  trail:   { lifeS: 0.6,  radiusM: [0.22, 0.45], colour: fade(0xffd9a0, 0xd0d0d0), opacity: 0.55, light: 0.1 },
  ember:   { lifeS: 1.8,  radiusM: [0.3, 0.1],   colour: fade(0xff5030, 0xff2060), opacity: 1,    light: 0.7, liftMps2: 2, dragPerS: 1 },
  shock:   { lifeS: 0.4,  radiusM: [0.2, 1.5],   colour: fade(0xfff0c0, 0xd8c8a4), opacity: 0.7,  light: 1, shape: "ring" },
  beam:    { lifeS: 0.35, radiusM: [0.42, 0.08], colour: fade(0xc9a8ff, 0x7a48ff), opacity: 1,    light: 0.7, shape: "beam" },
  mote:    { lifeS: 0.6,  radiusM: [0.25, 0.05], colour: fade(0xe0d0ff, 0x7a48ff), opacity: 1,    light: 0.7, dragPerS: 3 },
  flak:    { lifeS: 0.9,  radiusM: [0.6, 1.3],   colour: fade(0x1c1a1c, 0x504c50), opacity: 0.8,  light: 0, dragPerS: 5 },
  jet:     { lifeS: 0.42, radiusM: [0.15, 1],    colour: fade(0xffd850, 0xe83c00), opacity: 0.95, light: 0.4, liftMps2: 5 },
  rime:    { lifeS: 1.8,  radiusM: [0.1, 1],     colour: fade(0xd8f4ff, 0x70c8ff), opacity: 0.4,  light: 1, shape: "ring" },
  flake:   { lifeS: 1.6,  radiusM: [0.16, 0.1],  colour: fade(0xffffff, 0x9fe0ff), opacity: 1,    light: 0.5, liftMps2: -1 },
} satisfies Record<string, ParticleStyle>;

export class Effects {
  private readonly particles = new Particles();
  private readonly sprites: Sprites;
  private readonly spot = new Vector3();
  private stepS = 0;

  constructor(
    parent: Object3D,
    private readonly decals: Sprites,
  ) {
    this.sprites = new Sprites(parent, "puff");
  }

  shot(from: Point, to: Point, hostile: boolean): void {
    const style = hostile ? STYLES.hostile : STYLES.tracer;
    const tracer = this.particles.emit(style, from);
    tracer.velocity.subVectors(to, from).divideScalar(style.lifeS);
    // Already under way, so that even its first frame shows a streak.
    tracer.ageS = style.trailS / 2;
    tracer.position.addScaledVector(tracer.velocity, tracer.ageS);
    this.particles.emit(STYLES.flash, from, hostile ? 1.2 : 0.7);
    this.particles.burst(STYLES.spark, to, 2, 5, 0.7);
  }

  lance(from: Point, to: Point): void {
    const { particles, spot } = this;
    // A sprite fades towards its ends, so the beam overshoots both.
    const beam = particles.emit(STYLES.beam, spot.lerpVectors(from, to, -0.08));
    beam.velocity.subVectors(to, from).multiplyScalar(1.2);
    for (let i = 0; i < 8; i++)
      particles.burst(STYLES.mote, spot.lerpVectors(from, to, i / 8), 1, 2);
    particles.emit(STYLES.mote, from, 4);
    particles.emit(STYLES.flash, to, 1.5);
    particles.burst(STYLES.spark, to, 8, 10);
  }

  flak(from: Point, to: Point): void {
    this.shot(from, to, false);
    this.particles.burst(STYLES.flak, this.spot.randomDirection().add(to), 2, 3);
    this.particles.emit(STYLES.flash, this.spot, 1.2);
  }

  /** A jet whose puffs fly at many speeds, so that together they reach all the way. */
  flame(from: Point, to: Point, radiusM: number): void {
    const { particles, spot } = this;
    for (let i = 0; i < 9; i++) {
      spot
        .randomDirection()
        .multiplyScalar(radiusM * 0.6)
        .add(to)
        .sub(from);
      const puff = particles.emit(STYLES.jet, from, MathUtils.randFloat(0.7, 1.2));
      puff.velocity.copy(spot).multiplyScalar(MathUtils.randFloat(0.7, 1.6) / STYLES.jet.lifeS);
    }
    particles.burst(STYLES.fire, to, 3, radiusM * 4, 0.6);
    particles.burst(STYLES.smoke, to, 1, radiusM * 2, 0.7);
  }

  launch(from: Point): void {
    this.particles.emit(STYLES.flash, from, 2);
    this.particles.burst(STYLES.dust, from, 5, 5);
  }

  explosion(at: Point, radiusM: number): void {
    const { particles } = this;
    particles.emit(STYLES.shock, at, radiusM);
    particles.burst(STYLES.dust, at, 6, radiusM * 5, radiusM / 2.5);
    particles.burst(STYLES.clod, at, 8, radiusM * 3);
    this.fireball(at, radiusM);
  }

  fireball(at: Point, radiusM: number): void {
    const { particles } = this;
    particles.burst(STYLES.smoke, at, 5, radiusM * 1.6, radiusM / 3.5);
    particles.burst(STYLES.fire, at, 10, radiusM * 3.2, radiusM / 3);
    particles.burst(STYLES.spark, at, 12, radiusM * 4.5);
    particles.emit(STYLES.flash, at, radiusM * 0.7);
  }

  impact(at: Point): void {
    this.particles.burst(STYLES.fire, at, 2, 4, 0.6);
    this.particles.burst(STYLES.spark, at, 3, 6);
  }

  // These go on for as long as they are called on each frame.

  burn(at: Point): void {
    if (this.due(5)) this.particles.burst(STYLES.smoke, at, 1, 1.2, 0.8);
    if (this.due(6)) this.particles.burst(STYLES.fire, at, 1, 2, 0.45);
  }

  trail(at: Point): void {
    if (this.due(60)) this.particles.emit(STYLES.trail, at);
  }

  /** Behind something that falls in flames. */
  plume(at: Point): void {
    if (this.due(25)) this.particles.emit(STYLES.smoke, at, 0.7);
    if (this.due(25)) this.particles.emit(STYLES.fire, at, 0.6);
  }

  flicker(at: Point): void {
    if (this.due(7)) this.particles.burst(STYLES.fire, at, 1, 0.6, 0.3);
  }

  chill(at: Point, radiusM: number): void {
    if (this.due(0.5)) this.particles.emit(STYLES.rime, at, radiusM);
    if (!this.due(10)) return;
    this.spot.randomDirection().multiplyScalar(radiusM).setY(2.5).add(at);
    this.particles.burst(STYLES.flake, this.spot, 1, 1);
  }

  smoulder(at: Point): void {
    if (this.due(14)) this.particles.burst(STYLES.ember, at, 1, 4);
  }

  draw(stepS: number): void {
    this.stepS = stepS;
    this.particles.draw(this.sprites, this.decals, stepS);
    this.sprites.flush();
  }

  private due(perS: number): boolean {
    return Math.random() < perS * this.stepS;
  }
}
