// All that moves on the course: cars, crates and flags, and what their events look and sound like.
import type { Bodies, GameEvent, Point, Replica } from "redoubt-client";
import { type Blip, Happening, Look, Role } from "redoubt-client/rally";
import { type Camera, Color, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Frame } from "../../../engine/game_client";
import { Batch } from "../../../engine/render/batch";
import type { MapScene } from "../../../engine/render/map_scene";
import { playerColour } from "../../../engine/render/palette";
import { Sky } from "../../../engine/render/sky";
import type { Sound } from "../../../engine/sound/sound";
import { type CarState, TICK_S } from "../prediction/car_state";
import { SOUNDS } from "../sounds";
import type { RallyState } from "../state";
import { CarPose, Cars } from "./cars";
import { RallyEffects } from "./effects";
import { crateModel, flagModel } from "./models";

const GOLD = new Color(0xffcc1a);
const ONE = new Vector3(1, 1, 1);
const BEACON_M = 34;
const HOME_POSTS = 12;

export class CourseScene {
  /** By id: the cars of the last frame. */
  poses = new Map<number, CarPose>();
  /** The free flags of the last frame. */
  flags: Blip[] = [];

  private readonly effects: RallyEffects;
  private readonly cars: Cars;
  private readonly crates: Batch;
  private readonly poles: Batch;
  private readonly sky: Sky;
  private readonly matrix = new Matrix4();
  private readonly spot = new Vector3();
  private readonly turn = new Quaternion();
  private readonly colour = new Color();
  private lastTick = 0;

  constructor(
    parent: Object3D,
    private readonly map: MapScene,
    private readonly state: RallyState,
    private readonly replica: Replica,
    private readonly sound: Sound,
  ) {
    this.effects = new RallyEffects(parent, map.decals, map.theme);
    this.cars = new Cars(parent, state.setup.car, map, this.effects);
    this.crates = new Batch(parent, crateModel());
    this.poles = new Batch(parent, flagModel());
    this.sky = new Sky(parent, map.theme);
  }

  /** Places everything for this frame. The player's own car is where `predicted` has it. */
  update({ tick, timeS }: Frame, predicted: CarState | null, eye: Vector3): void {
    const bodies = this.replica.bodiesAt(tick);
    const before = this.poses;
    [this.poses, this.flags] = [new Map<number, CarPose>(), []];
    for (let i = 0; i < bodies.count; i++) {
      const role: Role = bodies.role[i];
      this.spot.fromArray(bodies.position, i * 3);
      this.turn.fromArray(bodies.rotation, i * 4);
      if (role === Role.Car) this.poseCar(bodies, i, before.get(bodies.id[i]) ?? new CarPose());
      if (role === Role.Crate)
        this.crates.place(this.matrix.compose(this.spot, this.turn, ONE)).paint(GOLD);
      if (role === Role.Flag) this.addFlag(this.spot, timeS + bodies.id[i]);
    }
    const { own, ownStanding } = this.state;
    if (own && predicted) {
      const pose = this.poses.get(own.id) ?? before.get(own.id) ?? new CarPose();
      const { steer, boosting, skids, wheelsDown } = predicted;
      Object.assign(pose, {
        steer,
        boosting,
        skids,
        airborne: wheelsDown === 0,
        carrying: own.carrying,
      });
      pose.position.copy(predicted.position);
      pose.rotation.copy(predicted.rotation);
      pose.paint.set(this.state.paintOf(own.id, ownStanding?.team ?? 0));
      this.poses.set(own.id, pose);
    }
    const playedS = (tick - this.lastTick) * TICK_S;
    this.lastTick = tick;
    for (const [id, pose] of this.poses) {
      this.cars.add(pose, eye, playedS);
      if (predicted && id === own?.id) pose.speedMps = predicted.speedMps;
      if (pose.carrying) this.addCarriedFlag(pose, timeS);
    }
    this.addHomes(timeS);
  }

  draw({ tick, timeS, stepS }: Frame, camera: Camera): void {
    this.replica.takeEvents(tick, (event) => {
      this.show(event, camera);
    });
    for (const batch of [this.cars, this.crates, this.poles]) batch.flush();
    this.effects.draw(stepS);
    this.sky.draw(camera, timeS);
    this.map.draw(stepS);
  }

  private poseCar({ id, kind }: Bodies, i: number, pose: CarPose): void {
    const has = (look: Look) => (kind[i] & look) !== 0;
    pose.position.copy(this.spot);
    pose.rotation.copy(this.turn);
    pose.paint.set(this.state.paintOf(id[i], kind[i] & Look.Team));
    pose.boosting = has(Look.Boosting);
    pose.skids = has(Look.Skidding);
    pose.airborne = has(Look.Airborne);
    pose.carrying = has(Look.Carrying);
    this.poses.set(id[i], pose);
  }

  private addFlag(at: Point, timeS: number): void {
    this.flags.push({ x: at.x, z: at.z, car: 0, team: 0 });
    this.poles.stand(at.x, at.y, at.z, timeS * 0.8).paint(GOLD, Math.sin(timeS * 7));
    this.map.decals.add(at.x, at.y + 0.1, at.z, 3).paint(GOLD, 0.8, 1);
    this.addBeacon(at, GOLD);
  }

  private addCarriedFlag({ position, rotation, forward }: CarPose, timeS: number): void {
    const { x, y, z } = this.spot.set(0, 0.2, -1.2).applyQuaternion(rotation).add(position);
    this.poles
      .stand(x, y, z, Math.atan2(forward.x, forward.z) + 2.1, 0.55)
      .paint(GOLD, Math.sin(timeS * 16));
  }

  private addHomes(timeS: number): void {
    const { homes, homeRadiusM } = this.state.setup;
    homes.forEach((home, team) => {
      const colour = this.colour.set(playerColour(team));
      this.map.decals.add(home.x, home.y + 0.1, home.z, homeRadiusM).paint(colour, 0.9, 1);
      this.addBeacon(home, colour, 2.5);
      for (let post = 0; post < HOME_POSTS; post++) {
        const angle = (post / HOME_POSTS) * 2 * Math.PI + timeS * 0.2;
        const [x, z] = [
          home.x + Math.sin(angle) * homeRadiusM,
          home.z + Math.cos(angle) * homeRadiusM,
        ];
        this.effects.sprites
          .add(x, home.y + 0.6, z, 0.3)
          .stretch(0, 2.4, 0)
          .paint(colour, 0.8, 0.5);
      }
    });
  }

  /** A shaft of light that shows over hills. */
  private addBeacon({ x, y, z }: Point, colour: Color, radiusM = 1): void {
    this.effects.sprites
      .add(x, y + 5, z, radiusM)
      .stretch(0, BEACON_M, 0)
      .paint(colour, 0.55, 0.35);
  }

  private show({ kind, source, to, radius }: GameEvent, camera: Camera): void {
    const { effects, sound } = this;
    const isOwn = source === this.state.followed?.car;
    switch (kind as Happening) {
      case Happening.Capture:
        effects.celebrate(to);
        if (isOwn) sound.play(SOUNDS.capture);
        else sound.playAt(SOUNDS.taken, to, camera);
        break;
      case Happening.Pickup:
        sound.playAt(isOwn ? SOUNDS.pickup : SOUNDS.taken, to, camera);
        break;
      case Happening.Drop:
        sound.playAt(SOUNDS.drop, to, camera);
        break;
      case Happening.Impact:
        effects.crash(to, radius);
        sound.playAt(SOUNDS.crash, to, camera);
        break;
      case Happening.Rescue:
        effects.puff(to);
        sound.playAt(SOUNDS.rescue, to, camera);
        break;
      case Happening.Horn:
        sound.playAt(SOUNDS.horn, to, camera);
        break;
    }
  }
}
