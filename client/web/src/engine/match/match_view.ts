// One joined match: wires the server's messages and the player's input to the scene and the panels.
import {
  type Answer,
  type Ask,
  type Goodbye,
  INTERPOLATION_TICKS,
  type Notice,
  NoticeKind,
  Phase,
  Replica,
  type Send,
  type ServerMessage,
  type Snapshot,
  type Survey,
  type Uplink,
  type Welcome,
} from "redoubt-client";
import { Matrix4 } from "three";
import { Markers } from "../../games/defense/hud/markers";
import { MinimapPanel } from "../../games/defense/hud/minimap";
import { PriceTag } from "../../games/defense/hud/price_tag";
import { BuildPreview, changedRoutes } from "../../games/defense/input/build_preview";
import { Builder } from "../../games/defense/input/builder";
import { Controls } from "../../games/defense/input/controls";
import { checkPlan } from "../../games/defense/input/refusals";
import { Battlefield, type Frame } from "../../games/defense/scene/battlefield";
import { CameraRig } from "../../games/defense/scene/camera_rig";
import { cssColour, playerColour } from "../render/palette";
import type { Stage } from "../render/stage";
import { Terrain } from "../render/terrain";
import type { Cue } from "../sound/recipes";
import { showUnsaved } from "../ui/banners";
import { DiagnosticsPanel } from "../ui/diagnostics";
import { setUpHotkeys } from "../ui/hotkeys";
import { Hud } from "../ui/hud";
import { setUpMute } from "../ui/mute";
import { showHeadline, toast } from "../ui/toast";
import { Match } from "./match";
import { PlaybackClock, type Timeline } from "./playback_clock";

const VIEW_PERIOD_S = 0.2;
/** After a longer frame, animations run slow rather than skip. */
const MAX_STEP_S = 0.25;
/** The camera eases towards its goal for ever. A change smaller than this counts as rest. */
const STILL = 1e-4;

export class MatchView {
  readonly match: Match;
  private readonly replica: Replica;
  private readonly rig: CameraRig;
  private readonly builder: Builder;
  private readonly buildPreview: BuildPreview;
  private readonly controls: Controls;
  private readonly battlefield: Battlefield;
  private readonly hud: Hud;
  private readonly markers: Markers;
  private readonly priceTag: PriceTag;
  private readonly minimap: MinimapPanel;
  private readonly diagnostics: DiagnosticsPanel;
  private readonly running = new AbortController();
  private readonly frame: Frame = { tick: 0, timeS: 0, stepS: 0 };
  private readonly lastPose = new Matrix4();
  /** What to play if a command is accepted, by its sequence number. */
  private readonly cues = new Map<number, Cue>();
  /** Who waits for a command's answer, by its sequence number. */
  private readonly askers = new Map<number, (answer: Answer) => void>();
  private surveyShown: Survey | null = null;
  private skipped = false;
  private heardS = Infinity;
  private viewChanged = true;
  private viewSentS = -Infinity;

  constructor(
    welcome: Welcome,
    private readonly connection: Uplink,
    private readonly stage: Stage,
    private readonly clock: Timeline = new PlaybackClock(
      welcome.ticksPerSecond,
      INTERPOLATION_TICKS,
    ),
  ) {
    const { sizeX, sizeZ } = welcome.map;
    const { signal } = this.running;
    const terrain = new Terrain(welcome.map);
    this.match = new Match(welcome);
    this.replica = new Replica({ sizeX, sizeZ, heightAt: terrain.groundAt });
    this.rig = new CameraRig(terrain, stage.fit());
    this.builder = new Builder(this.match, terrain, this.send);
    this.buildPreview = new BuildPreview((kind, plan) => connection.preview(kind, plan));
    this.battlefield = new Battlefield(stage.scene, terrain, this.match, this.replica);
    this.battlefield.ground.load(welcome.map, stage.textureLimits).catch((error: unknown) => {
      console.warn("The ground goes without its texture.", error);
    });
    this.hud = new Hud(this.match, this.builder, this.send, this.ask);
    this.priceTag = new PriceTag(this.match, this.builder);
    this.markers = new Markers(welcome.map, this.rig.camera);
    this.minimap = new MinimapPanel(welcome.map, this.rig, () => this.battlefield.minimap());
    this.diagnostics = new DiagnosticsPanel(connection, 1000 / welcome.ticksPerSecond, (open) => {
      this.battlefield.inspect(open);
    });
    this.controls = new Controls(stage.canvas, this.rig, this.builder, this.hud.update, signal);
    setUpHotkeys(this.controls.refreshHeld, signal);
    setUpMute(this.battlefield.sound);
    requestAnimationFrame(this.drawFrame);
  }

  receive(message: Exclude<ServerMessage, Welcome | Goodbye>): void {
    this.heardS = performance.now() / 1000;
    switch (message.type) {
      case "answer":
        this.takeAnswer(message);
        break;
      case "roster":
        this.match.roster = message;
        break;
      case "snapshot":
        this.takeSnapshot(message);
        break;
      case "notice":
        this.takeNotice(message);
        break;
      case "survey":
        this.takeSurvey(message);
        break;
      case "diagnostics":
        this.diagnostics.showStages(message);
        if (this.diagnostics.open) this.battlefield.showNavmesh(message.navmesh);
        break;
      case "echo":
        this.diagnostics.showEcho(message);
        break;
    }
    this.hud.update();
  }

  /** Takes in a message that a replay skips, with no sound or headline. */
  skip(message: Exclude<ServerMessage, Welcome | Goodbye>): void {
    if (message.type === "snapshot") this.applySnapshot(message);
    else if (message.type !== "notice") this.receive(message);
    this.skipped = true;
  }

  /** Replaces the chat's lines, after a seek in a replay. */
  showChat(lines: readonly { notice: Notice; colour: number | undefined }[]): void {
    // The log cannot scroll to its end until the panels are showing.
    this.hud.update();
    this.hud.chat.clear();
    for (const { notice, colour } of lines) this.hud.chat.add(notice, colour);
  }

  /** Leaves the last frame on screen. */
  stop(): void {
    this.running.abort();
    this.hud.disconnect();
  }

  private readonly send: Send = (action) => {
    const { type } = action;
    const sequence = this.connection.command(action);
    if (type === "build" || type === "sell" || type === "upgrade") this.cues.set(sequence, type);
    return sequence;
  };

  private readonly ask: Ask = (action) =>
    new Promise((resolve) => this.askers.set(this.send(action), resolve));

  private takeAnswer(answer: Answer): void {
    const cue = answer.accepted ? this.cues.get(answer.sequence) : "refuse";
    this.cues.delete(answer.sequence);
    this.match.applyAnswer(answer);
    showUnsaved(this.match.unsaved);
    this.askers.get(answer.sequence)?.(answer);
    if (this.askers.delete(answer.sequence)) return;
    if (cue) this.battlefield.sound.play(cue);
    if (!answer.accepted) toast(answer.reason, "bad");
  }

  private applySnapshot(snapshot: Snapshot): void {
    this.match.applySnapshot(snapshot);
    this.replica.apply(snapshot.tick, snapshot.regions);
    this.clock.observe(snapshot.tick, this.heardS);
  }

  private takeSnapshot(snapshot: Snapshot): void {
    const { match } = this;
    const { latest } = match;
    this.applySnapshot(snapshot);
    if (!latest) return;
    if (match.over && snapshot.phase !== latest.phase) {
      this.builder.cancel();
      this.battlefield.sound.play(snapshot.phase === Phase.Won ? "victory" : "defeat");
    } else if (snapshot.wave > latest.wave) {
      showHeadline(`Wave ${snapshot.wave}`);
      this.battlefield.sound.play("wave");
    }
  }

  private takeNotice(notice: Notice): void {
    const { kind, at, player } = notice;
    this.hud.chat.add(notice);
    if (kind === NoticeKind.Chat || kind === NoticeKind.Announcement) {
      this.battlefield.sound.play("chat");
    }
    if (kind !== NoticeKind.Ping || !at) return;
    this.battlefield.ping(at, player);
    this.minimap.ping(at, cssColour(playerColour(this.match.colourOf(player))));
  }

  private takeSurvey(survey: Survey): void {
    if (survey.sequence === 0) {
      this.match.routes = survey.routes;
      this.battlefield.showRoutes(survey.routes);
    } else {
      this.buildPreview.receive(survey);
    }
  }

  private readonly drawFrame = (nowMs: number): void => {
    if (this.running.signal.aborted) return;
    const { frame, rig, stage } = this;
    const timeS = nowMs / 1000;
    frame.stepS = Math.min(MAX_STEP_S, timeS - frame.timeS);
    frame.timeS = timeS;
    frame.tick = this.clock.tickAt(timeS);
    if (this.skipped) this.hud.update();
    this.skipped = false;
    this.moveCamera();
    this.showBuildPreview();
    this.battlefield.draw(frame, rig.camera, stage.detailM, this.builder);
    stage.render(rig);
    this.minimap.draw(timeS);
    this.diagnostics.countFrame();
    this.hud.showSilence(timeS - this.heardS);
    requestAnimationFrame(this.drawFrame);
  };

  private showBuildPreview(): void {
    const { builder, buildPreview, battlefield } = this;
    buildPreview.update(builder.kind, builder.plan, this.frame.timeS);
    const { survey } = buildPreview;
    const verdict = builder.held && checkPlan(this.match, builder.held, builder.plan, survey);
    this.priceTag.update(this.rig.camera, survey?.routes ?? [], verdict);
    battlefield.refusePlan(verdict?.refused ?? []);
    if (survey === this.surveyShown) return;
    this.surveyShown = survey;
    battlefield.previewRoutes(changedRoutes(this.match.routes, survey?.routes ?? []));
  }

  private moveCamera(): void {
    const { camera } = this.rig;
    const { stepS, timeS } = this.frame;
    const aspectBefore = camera.aspect;
    camera.aspect = this.stage.fit();
    this.controls.update(stepS);
    this.rig.update(stepS);
    if (camera.aspect !== aspectBefore || differ(camera.matrixWorld, this.lastPose)) {
      this.lastPose.copy(camera.matrixWorld);
      this.controls.aim();
      this.markers.update();
      this.battlefield.lookAt(this.rig.view());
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
