// Rally's GameClient: wires messages and the driver's controls to prediction, the scene and panels.
import { Phase, Replica, type SeatState, type ServerMessage, type Snapshot } from "redoubt-client";
import { HORN, NO_CONTROLS, readOwnCar, readSetup, readStatus } from "redoubt-client/rally";
import type {
  Frame,
  GameClient,
  GameContext,
  ResultSummary,
  Scoreboard,
} from "../../engine/game_client";
import { MapScene } from "../../engine/render/map_scene";
import { playerColour } from "../../engine/render/palette";
import { count, titleOf } from "../../engine/ui/format";
import { showHeadline } from "../../engine/ui/toast";
import { describeGoal, summarise } from "./hud/descriptions";
import { showNameTags } from "./hud/name_tags";
import { type Mark, Radar } from "./hud/radar";
import { RallyHud } from "./hud/rally_hud";
import { DriverControls } from "./input/controls";
import { CarModel } from "./prediction/car_model";
import { Predictor } from "./prediction/predictor";
import { Surface } from "./prediction/surface";
import { CarPose } from "./scene/cars";
import { ChaseCamera } from "./scene/chase_camera";
import { CourseScene } from "./scene/course_scene";
import { playEngine, SOUNDS } from "./sounds";
import { RallyState } from "./state";

const VIEW_REACH_M = 200;
const FLAG_COLOUR = 0xffd21f;

export class RallyClient implements GameClient {
  readonly setting: string;
  readonly goal: string;
  readonly scoreboard: Scoreboard = {
    heading: "Flags",
    scoreOf: (player) => {
      const value = this.state.standingOfSeat(player)?.score ?? 0;
      return { value, text: count(value) };
    },
  };

  private readonly state: RallyState;
  private readonly mapScene: MapScene;
  private readonly replica: Replica;
  private readonly predictor: Predictor;
  private readonly controls: DriverControls | null;
  private readonly scene: CourseScene;
  private readonly chase: ChaseCamera;
  private readonly hud: RallyHud;
  private readonly radar = new Radar();
  /** What the camera follows until the car itself is in view. */
  private readonly standIn = new CarPose();
  private countdownShown = Infinity;

  constructor(private readonly context: GameContext) {
    const { match, stage, sound, signal, send, input } = context;
    const { map } = match.welcome;
    const setup = readSetup(match.welcome);
    this.state = new RallyState(match, setup);
    this.setting = [map.name, setup.rules].map(titleOf).join(" · ");
    this.goal = describeGoal(setup);
    this.mapScene = new MapScene(stage, match.welcome);
    const { terrain } = this.mapScene;
    this.replica = new Replica({ sizeX: map.sizeX, sizeZ: map.sizeZ, heightAt: terrain.groundAt });
    this.predictor = new Predictor(new CarModel(setup.car, new Surface(terrain)), (tick, data) => {
      if (match.latest?.phase === Phase.Running) input(tick, data);
      this.controls?.forgetTaps();
    });
    this.controls = match.spectating ? null : new DriverControls(() => send(HORN), signal);
    this.scene = new CourseScene(stage.scene, this.mapScene, this.state, this.replica, sound);
    this.chase = new ChaseCamera(terrain);
    this.hud = new RallyHud(this.state, send);
  }

  get ticksPerUpdate(): number {
    return this.replica.ticksPerUpdate;
  }

  get hasWon(): boolean | undefined {
    return this.state.hasWon;
  }

  receive(message: ServerMessage, skipped: boolean): void {
    if (message.type === "snapshot") this.applySnapshot(message, skipped);
    else if (message.type === "seatState") this.applySeatState(message);
    else if (message.type === "welcome") this.state.own = null;
  }

  draw(frame: Frame): void {
    const { state, predictor, scene, chase } = this;
    const { stage, sound, match } = this.context;
    const controls = this.controls?.read() ?? NO_CONTROLS;
    if (match.roster.paused) predictor.pause();
    if (state.own) predictor.advance(frame.timeS, controls);
    scene.update(frame, state.own && predictor.shown, chase.camera.position);

    const followed = this.followedPose();
    chase.follow(followed, stage.fit(), frame.stepS);
    scene.draw(frame, chase.camera);
    stage.render(chase);

    const { x, z } = followed.position;
    this.context.setView({
      minX: x - VIEW_REACH_M,
      minZ: z - VIEW_REACH_M,
      maxX: x + VIEW_REACH_M,
      maxZ: z + VIEW_REACH_M,
    });
    this.radar.draw(this.radarMarks(), followed.position, chase.yaw);
    this.hud.showGauges(followed.speedMps, predictor.shown.boost);
    showNameTags(state, scene.poses, chase.camera);
    if (match.latest?.phase === Phase.Running && !match.roster.paused) {
      playEngine(sound, followed, state.own ? controls.throttle : 0.6);
    }
  }

  updateHud(): void {
    this.hud.update();
  }

  result(): Partial<ResultSummary> {
    return summarise(this.state);
  }

  inspect(open: boolean): void {
    this.mapScene.showPartitions(open);
  }

  private applySnapshot(snapshot: Snapshot, skipped: boolean): void {
    const status = (this.state.status = readStatus(snapshot));
    this.replica.apply(snapshot.tick, snapshot.regions);
    this.predictor.follow(snapshot, status);
    const { match, sound } = this.context;
    if (skipped || snapshot.phase !== Phase.Running || match.elapsedS > 1) return;
    const seconds = Math.ceil(status.countdownTicks / match.welcome.ticksPerSecond);
    if (seconds === this.countdownShown) return;
    this.countdownShown = seconds;
    showHeadline(seconds > 0 ? String(seconds) : "Go!");
    sound.play(seconds > 0 ? SOUNDS.count : SOUNDS.go);
  }

  private applySeatState(message: SeatState): void {
    this.state.own = readOwnCar(message);
    if (this.state.own) this.predictor.correct(message, this.state.own, performance.now() / 1000);
  }

  private followedPose(): CarPose {
    const { followed } = this.state;
    const { terrain } = this.mapScene;
    const pose = followed && this.scene.poses.get(followed.car);
    if (pose) return pose;
    const { x, z } = followed ?? terrain.map.base;
    this.standIn.position.set(x, terrain.surfaceAt(x, z) + 1, z);
    return this.standIn;
  }

  /** A player's radar comes from the server. A spectator's shows what is in view. */
  private radarMarks(): Mark[] {
    const { state, scene } = this;
    const poses = [...scene.poses.values()];
    const cars =
      state.own?.cars.map(({ x, z, car, team }) => ({ x, z, colour: state.paintOf(car, team) })) ??
      poses.map(({ position: { x, z }, paint }) => ({ x, z, colour: paint.getHex() }));
    const flags = (state.own?.flags ?? scene.flags).filter(({ car }) => car !== state.own?.id);
    return [
      ...state.setup.homes.map(({ x, z }, team): Mark => ({
        x,
        z,
        colour: playerColour(team),
        shape: "home",
      })),
      ...cars.map((car): Mark => ({ ...car, shape: "car" })),
      ...flags.map(({ x, z, team }): Mark => ({
        x,
        z,
        colour: team > 0 ? playerColour(team - 1) : FLAG_COLOUR,
        shape: "flag",
      })),
    ];
  }
}
