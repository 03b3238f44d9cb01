// One joined match: wires the server's messages and the player's input to the scene and the panels.
import { Matrix4 } from "three";
import { element } from "./hud/dom";
import { Hud } from "./hud/hud";
import { Signposts } from "./hud/signposts";
import { toast } from "./hud/toast";
import { Builder } from "./input/builder";
import { Controls } from "./input/controls";
import { PlaybackClock } from "./match/clock";
import { Land } from "./match/land";
import { Match } from "./match/match";
import type { Connection } from "./net/connection";
import type { Goodbye, ServerMessage, Welcome } from "./net/messages";
import { INTERPOLATION_TICKS, Replica } from "./replication/replica";
import { Battlefield, type Moment } from "./scene/battlefield";
import { CameraRig } from "./scene/camera_rig";
import type { Stage } from "./scene/stage";

const VIEW_PERIOD_S = 0.2;
/** After a longer frame, animations run slow rather than skip. */
const MAX_STEP_S = 0.25;
/** The camera eases towards its goal for ever. A change smaller than this counts as rest. */
const STILL = 1e-4;

export class Game {
  readonly match: Match;
  private readonly replica: Replica;
  private readonly clock: PlaybackClock;
  private readonly rig: CameraRig;
  private readonly builder: Builder;
  private readonly controls: Controls;
  private readonly battlefield: Battlefield;
  private readonly hud: Hud;
  private readonly signposts: Signposts;
  private readonly running = new AbortController();
  private readonly moment: Moment = { tick: 0, timeS: 0, stepS: 0 };
  private readonly lastPose = new Matrix4();
  private viewChanged = true;
  private viewSentS = -Infinity;

  constructor(
    welcome: Welcome,
    private readonly connection: Connection,
    private readonly stage: Stage,
  ) {
    const { sizeX, sizeZ } = welcome.map;
    const { signal } = this.running;
    const land = new Land(welcome.map);
    this.match = new Match(welcome);
    this.replica = new Replica({ sizeX, sizeZ, heightAt: land.groundAt });
    this.clock = new PlaybackClock(welcome.ticksPerSecond, INTERPOLATION_TICKS);
    this.rig = new CameraRig(land);
    this.builder = new Builder(this.match, land, (action) => connection.command(action));
    this.battlefield = new Battlefield(stage.scene, land, this.match, this.replica);
    this.hud = new Hud(this.match, this.builder);
    this.signposts = new Signposts(welcome.map);
    this.controls = new Controls(stage.canvas, this.rig, this.builder, this.refreshHud, signal);
    element("#start").addEventListener("click", () => connection.command({ type: "start" }), {
      signal,
    });
    requestAnimationFrame(this.frame);
  }

  receive(message: Exclude<ServerMessage, Welcome | Goodbye>): void {
    switch (message.type) {
      case "answer":
        this.match.applyAnswer(message);
        if (!message.accepted) toast(message.reason, "bad");
        break;
      case "roster":
        this.match.roster = message;
        break;
      case "snapshot":
        this.match.applySnapshot(message);
        this.replica.apply(message.tick, message.regions);
        this.clock.observe(message.tick, performance.now() / 1000);
        if (this.match.over) this.builder.cancel();
        break;
    }
    this.refreshHud();
  }

  /** Leaves the last frame on screen. */
  stop(): void {
    this.running.abort();
  }

  private readonly refreshHud = (): void => {
    this.hud.update();
  };

  private readonly frame = (nowMs: number): void => {
    if (this.running.signal.aborted) return;
    const { moment, rig, stage } = this;
    const timeS = nowMs / 1000;
    moment.stepS = Math.min(MAX_STEP_S, timeS - moment.timeS);
    moment.timeS = timeS;
    moment.tick = this.clock.tickAt(timeS);
    this.moveCamera();
    this.battlefield.draw(moment, rig.camera, stage.detailM, this.builder);
    stage.render(rig);
    requestAnimationFrame(this.frame);
  };

  private moveCamera(): void {
    const { camera } = this.rig;
    const { stepS, timeS } = this.moment;
    const aspectBefore = camera.aspect;
    camera.aspect = this.stage.fit();
    this.controls.update(stepS);
    this.rig.update(stepS);
    if (camera.aspect !== aspectBefore || differ(camera.matrixWorld, this.lastPose)) {
      this.lastPose.copy(camera.matrixWorld);
      this.controls.aim();
      this.signposts.update(camera);
      this.viewChanged = true;
    }
    if (this.viewChanged && timeS - this.viewSentS >= VIEW_PERIOD_S) {
      this.connection.view(this.rig.view());
      this.viewChanged = false;
      this.viewSentS = timeS;
    }
  }
}

function differ(a: Matrix4, b: Matrix4): boolean {
  for (let i = 0; i < 16; i++) if (Math.abs(a.elements[i] - b.elements[i]) > STILL) return true;
  return false;
}
