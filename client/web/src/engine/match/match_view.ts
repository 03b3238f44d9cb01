// One match on the page, live or replayed: runs its GameClient and the panels that every game has.
import {
  type Answer,
  type Ask,
  type Goodbye,
  isOver,
  type MatchMessage,
  type Notice,
  NoticeKind,
  Phase,
  type Send,
  type ServerMessage,
  type Uplink,
  type View,
  type Welcome,
} from "redoubt-client";
import type { Frame, GameClient, GameType } from "../game_client";
import { NavmeshLines } from "../render/navmesh_lines";
import type { Stage } from "../render/stage";
import { SHELL_SOUNDS } from "../sound/recipes";
import { Sound } from "../sound/sound";
import { clearMessages, showMessage, showUnsaved } from "../ui/banners";
import { DiagnosticsPanel } from "../ui/diagnostics";
import { setUpHotkeys } from "../ui/hotkeys";
import { Hud } from "../ui/hud";
import { MessageLimit } from "../ui/message_limit";
import { setUpMute } from "../ui/mute";
import { fillSlots } from "../ui/slots";
import { toast } from "../ui/toast";
import { Match } from "./match";
import { PlaybackClock, type Timeline } from "./playback_clock";

const VIEW_PERIOD_S = 0.2;
/** After a longer frame, animations run slow rather than skip. */
const MAX_STEP_S = 0.25;

export class MatchView {
  readonly match: Match;

  private readonly game: GameClient;
  private readonly hud: Hud;
  private readonly diagnostics: DiagnosticsPanel;
  private readonly navmesh: NavmeshLines;
  private readonly sound = new Sound();
  private readonly running = new AbortController();
  private readonly frame: Frame = { tick: 0, timeS: 0, stepS: 0 };
  /** Who waits for a command's answer, by its sequence number. */
  private readonly askers = new Map<number, (answer: Answer) => void>();
  private readonly messageLimit = new MessageLimit();
  private hudIsStale = false;
  private heardS = Infinity;
  private unsentView: View | null = null;
  private viewSentS = -Infinity;

  constructor(
    type: GameType,
    welcome: Welcome,
    private readonly connection: Uplink,
    stage: Stage,
    private readonly clock: Timeline = new PlaybackClock(welcome.ticksPerSecond),
  ) {
    const { signal } = this.running;
    const { sound, send, ask } = this;
    const match = (this.match = new Match(welcome));
    fillSlots(type.markup ?? "");
    this.game = type.create({
      match,
      stage,
      sound,
      signal,
      send,
      ask,
      input: (tick, data) => {
        connection.input(tick, data);
      },
      preview: (query) => connection.preview(query),
      setView: (view) => (this.unsentView = view),
      selectedSeat: () => this.hud.players.selected,
    });
    this.hud = new Hud(match, this.game, send, ask);
    this.navmesh = new NavmeshLines(stage.scene);
    this.diagnostics = new DiagnosticsPanel(connection, 1000 / welcome.ticksPerSecond, (open) => {
      if (!open) this.navmesh.show(new Float32Array());
      this.game.inspect?.(open);
    });
    setUpHotkeys(signal);
    setUpMute(sound);
    requestAnimationFrame(this.drawFrame);
  }

  receive(message: Exclude<ServerMessage, Goodbye>): void {
    this.heardS = performance.now() / 1000;
    const before = this.match.latest;
    const fromRules = message.type === "notice" && message.kind === NoticeKind.Message;
    if (fromRules && !this.messageLimit.admits(before?.tick ?? 0)) return;
    this.apply(message);
    this.game.receive(message, false);
    // It comes as often as a snapshot, and changes none of the shell's panels.
    if (message.type === "seatState") return;
    if (before && !isOver(before) && this.match.over) {
      const won = this.game.hasWon ?? this.match.latest?.phase === Phase.Won;
      this.sound.play(won ? SHELL_SOUNDS.victory : SHELL_SOUNDS.defeat);
    }
    this.hud.update();
  }

  /** Applies a message that a replay seeks past, with no sound. `showChat` restores the notices. */
  skip(message: MatchMessage): void {
    this.hudIsStale = true;
    if (message.type === "notice") return;
    this.apply(message);
    this.game.receive(message, true);
  }

  /** Replaces the chat's lines, after a seek in a replay. */
  showChat(lines: readonly { notice: Notice; colour: number | undefined }[]): void {
    // The log cannot scroll to its end until the panels are showing.
    this.hud.update();
    this.hud.chat.clear();
    clearMessages();
    for (const { notice, colour } of lines) this.hud.chat.add(notice, colour);
  }

  /** Leaves the last frame on screen. */
  stop(): void {
    this.running.abort();
    this.hud.disconnect();
  }

  private readonly send: Send = (action) => this.connection.command(action);

  private readonly ask: Ask = (action) =>
    new Promise((resolve) => this.askers.set(this.send(action), resolve));

  private apply(message: Exclude<ServerMessage, Goodbye>): void {
    switch (message.type) {
      case "welcome":
        this.match.welcome = message;
        break;
      case "roster":
        this.match.roster = message;
        break;
      case "snapshot":
        this.match.latest = message;
        this.clock.observe(
          message.tick,
          this.heardS,
          this.game.ticksPerUpdate ?? this.match.welcome.ticksPerSnapshot,
        );
        break;
      case "answer":
        this.applyAnswer(message);
        break;
      case "notice":
        this.showNotice(message);
        break;
      case "diagnostics":
        this.diagnostics.showStages(message);
        if (this.diagnostics.open) this.navmesh.show(message.navmesh);
        break;
      case "echo":
        this.diagnostics.showEcho(message);
        break;
    }
  }

  private applyAnswer(answer: Answer): void {
    this.match.applyAnswer(answer);
    showUnsaved(this.match.unsaved);
    this.askers.get(answer.sequence)?.(answer);
    if (this.askers.delete(answer.sequence) || answer.accepted) return;
    this.sound.play(SHELL_SOUNDS.refuse);
    toast(answer.reason, "bad");
  }

  private showNotice(notice: Notice): void {
    const { kind, at, text } = notice;
    this.hud.chat.add(notice);
    if (kind === NoticeKind.Message && text !== "") showMessage(text);
    if (kind === NoticeKind.Chat || kind === NoticeKind.Announcement)
      this.sound.play(SHELL_SOUNDS.chat);
    if (kind === NoticeKind.Ping && at) this.sound.play(SHELL_SOUNDS.ping);
  }

  private readonly drawFrame = (nowMs: number): void => {
    if (this.running.signal.aborted) return;
    const { frame } = this;
    const timeS = nowMs / 1000;
    frame.stepS = Math.min(MAX_STEP_S, timeS - frame.timeS);
    frame.timeS = timeS;
    frame.tick = this.clock.tickAt(timeS);
    if (this.hudIsStale) this.hud.update();
    this.hudIsStale = false;

    this.game.draw(frame);
    this.sendView(timeS);
    this.diagnostics.countFrame();
    this.hud.showSilence(timeS - this.heardS);
    requestAnimationFrame(this.drawFrame);
  };

  private sendView(timeS: number): void {
    if (!this.unsentView || timeS - this.viewSentS < VIEW_PERIOD_S) return;
    this.connection.view(this.unsentView);
    this.unsentView = null;
    this.viewSentS = timeS;
  }
}
