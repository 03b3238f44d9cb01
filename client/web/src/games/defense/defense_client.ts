// Tower defense's GameClient: wires messages and the player's input to the scene and the panels.
import { type Answer, type Notice, NoticeKind, Replica, type ServerMessage } from "redoubt-client";
import {
  buildQuery,
  defenseAction,
  type DefenseSnapshot,
  type DefenseSurvey,
  readRules,
  readSnapshot,
  readSurvey,
} from "redoubt-client/defense";
import { Matrix4 } from "three";
import type {
  Frame,
  GameClient,
  GameContext,
  ResultSummary,
  Scoreboard,
} from "../../engine/game_client";
import { MapScene } from "../../engine/render/map_scene";
import { cssColour, playerColour } from "../../engine/render/palette";
import { shortCount } from "../../engine/ui/format";
import { showHeadline } from "../../engine/ui/toast";
import { shownChoice } from "./hud/choice_panel";
import { DefenseHud } from "./hud/defense_hud";
import { describeGoal, describeMatch } from "./hud/descriptions";
import { Markers } from "./hud/markers";
import { MinimapPanel } from "./hud/minimap";
import { PriceTag } from "./hud/price_tag";
import { summarise } from "./hud/result";
import { BuildPreview, changedRoutes } from "./input/build_preview";
import { Builder, type SendCommand } from "./input/builder";
import { Controls } from "./input/controls";
import { checkPlan } from "./input/refusals";
import { Battlefield } from "./scene/battlefield";
import { CameraRig } from "./scene/camera_rig";
import { type Cue, SOUNDS } from "./sounds";
import { DefenseState } from "./state";

/** The camera eases towards its goal for ever. A change smaller than this counts as rest. */
const STILL = 1e-4;

export class DefenseClient implements GameClient {
  readonly setting: string;
  readonly goal: string;
  readonly scoreboard: Scoreboard = {
    heading: "Kills",
    scoreOf: (player) => {
      const { kills, credits } = this.state.scoreOf(player);
      return { value: kills, text: shortCount(kills), fields: { price: shortCount(credits) } };
    },
  };

  private readonly state: DefenseState;
  private readonly mapScene: MapScene;
  private readonly replica: Replica;
  private readonly rig: CameraRig;
  private readonly builder: Builder;
  private readonly buildPreview: BuildPreview;
  private readonly controls: Controls;
  private readonly battlefield: Battlefield;
  private readonly hud: DefenseHud;
  private readonly markers: Markers;
  private readonly priceTag: PriceTag;
  private readonly minimap: MinimapPanel;
  private readonly lastPose = new Matrix4();
  /** What to play if a command is accepted, by its sequence number. */
  private readonly cues = new Map<number, Cue>();
  private surveyShown: DefenseSurvey | null = null;

  constructor(private readonly context: GameContext) {
    const { match, stage, sound, signal, preview, selectedSeat } = context;
    const { map } = match.welcome;
    const state = (this.state = new DefenseState(match, readRules(match.welcome)));
    this.setting = describeMatch(state);
    this.goal = describeGoal(state.rules);
    this.mapScene = new MapScene(stage, match.welcome);
    const { terrain } = this.mapScene;
    this.replica = new Replica({ sizeX: map.sizeX, sizeZ: map.sizeZ, heightAt: terrain.groundAt });
    this.rig = new CameraRig(terrain, stage.fit());
    this.builder = new Builder(state, terrain, this.send);
    this.buildPreview = new BuildPreview((kind, plan) => preview(buildQuery(kind, plan)));
    this.battlefield = new Battlefield(stage.scene, this.mapScene, state, this.replica, sound);
    this.hud = new DefenseHud(state, this.builder, this.send, selectedSeat);
    this.priceTag = new PriceTag(state, this.builder);
    this.markers = new Markers(map, this.rig.camera);
    this.minimap = new MinimapPanel(map, this.rig, () => this.battlefield.minimap());
    this.controls = new Controls(stage.canvas, this.rig, this.builder, this.hud.update, signal);
  }

  get ticksPerUpdate(): number {
    return this.replica.ticksPerUpdate;
  }

  receive(message: ServerMessage, skipped: boolean): void {
    if (message.type === "snapshot") this.applySnapshot(readSnapshot(message), skipped);
    else if (message.type === "answer") this.applyAnswer(message);
    else if (message.type === "survey") this.applySurvey(readSurvey(message));
    else if (message.type === "notice") this.showPing(message);
  }

  draw(frame: Frame): void {
    const { stage } = this.context;
    this.moveCamera(frame.stepS);
    this.showBuildPreview(frame.timeS);
    this.battlefield.draw(frame, this.rig.camera, stage.detailM, this.builder);
    stage.render(this.rig);
    this.minimap.draw(frame.timeS, this.state.mode.current.areas);
  }

  updateHud(): void {
    this.hud.update();
  }

  result(): Partial<ResultSummary> {
    return this.state.latest ? summarise(this.state, this.state.latest) : {};
  }

  inspect(open: boolean): void {
    this.mapScene.showPartitions(open);
  }

  private readonly send: SendCommand = (command) => {
    const { type } = command;
    const sequence = this.context.send(type === "ping" ? command : defenseAction(command));
    if (type === "build" || type === "sell" || type === "upgrade") this.cues.set(sequence, type);
    if (type === "choose") this.cues.set(sequence, "upgrade");
    return sequence;
  };

  private applyAnswer(answer: Answer): void {
    const cue = this.cues.get(answer.sequence);
    this.cues.delete(answer.sequence);
    this.state.applyAnswer(answer);
    this.hud.choice.applyAnswer(answer);
    if (cue && answer.accepted) this.context.sound.play(SOUNDS[cue]);
  }

  private applySnapshot(snapshot: DefenseSnapshot, skipped: boolean): void {
    const { latest, match } = this.state;
    const choiceBefore = shownChoice(this.state)?.id;
    this.state.applySnapshot(snapshot);
    if (snapshot.mode) this.markers.showAreas(snapshot.mode.areas);
    this.replica.apply(snapshot.tick, snapshot.regions);
    if (!latest || skipped) return;
    const choice = shownChoice(this.state);
    if (choice && choice.id !== choiceBefore && !match.spectating) {
      this.context.sound.play(SOUNDS.offer);
    }
    if (match.over && snapshot.phase !== latest.phase) {
      this.builder.cancel();
    } else if (snapshot.wave > latest.wave) {
      showHeadline(`Wave ${snapshot.wave}`);
      this.context.sound.play(SOUNDS.wave);
    }
  }

  private applySurvey(survey: DefenseSurvey): void {
    if (survey.sequence === 0) {
      this.state.routes = survey.routes;
      this.battlefield.showRoutes(survey.routes);
    } else {
      this.buildPreview.receive(survey);
    }
  }

  private showPing({ kind, at, player }: Notice): void {
    if (kind !== NoticeKind.Ping || !at) return;
    this.battlefield.ping(at, player);
    this.minimap.ping(at, cssColour(playerColour(this.state.match.colourOf(player))));
  }

  private showBuildPreview(timeS: number): void {
    const { builder, buildPreview, battlefield } = this;
    buildPreview.update(builder.kind, builder.plan, timeS);
    const { survey } = buildPreview;
    const verdict = builder.held && checkPlan(this.state, builder.held, builder.plan, survey);
    this.priceTag.update(this.rig.camera, survey?.routes ?? [], verdict);
    battlefield.refusePlan(verdict?.refused ?? []);
    if (survey === this.surveyShown) return;
    this.surveyShown = survey;
    battlefield.previewRoutes(changedRoutes(this.state.routes, survey?.routes ?? []));
  }

  private moveCamera(stepS: number): void {
    const { camera } = this.rig;
    const aspectBefore = camera.aspect;
    camera.aspect = this.context.stage.fit();
    this.controls.update(stepS);
    this.rig.update(stepS);
    if (camera.aspect === aspectBefore && !differ(camera.matrixWorld, this.lastPose)) return;
    this.lastPose.copy(camera.matrixWorld);
    this.controls.aim();
    this.markers.update();
    const view = this.rig.view();
    this.battlefield.lookAt(view);
    this.context.setView(view);
  }
}

function differ(a: Matrix4, b: Matrix4): boolean {
  for (let i = 0; i < 16; i++) if (Math.abs(a.elements[i] - b.elements[i]) > STILL) return true;
  return false;
}
