// The panels over the battlefield, which show the state of the match.
import { type Ask, Phase, type Send } from "redoubt-client";
import { BuildBar } from "../../games/defense/hud/build_bar";
import { Hints } from "../../games/defense/hud/hints";
import { NextWave } from "../../games/defense/hud/next_wave";
import { Progress } from "../../games/defense/hud/progress";
import { StructureCard } from "../../games/defense/hud/structure_card";
import type { Builder } from "../../games/defense/input/builder";
import type { Match } from "../match/match";
import { Chat } from "./chat";
import { element, find, onClick, setPressed } from "./dom";
import { showIcon } from "./icons";
import { PlayerList } from "./player_list";
import { applyPlayerColour } from "./profile";
import { ReadyPanel } from "./ready_panel";
import { Result } from "./result";
import { Votes } from "./votes";

/** A server that says nothing for this long, while it should, is reported. */
const STALL_S = 3;

export class Hud {
  readonly chat: Chat;
  private readonly root = element("#hud");
  private readonly progress: Progress;
  private readonly nextWave: NextWave;
  private readonly players: PlayerList;
  private readonly readyPanel: ReadyPanel;
  private readonly votes: Votes;
  private readonly buildBar: BuildBar;
  private readonly detail: StructureCard;
  private readonly hints: Hints;
  private readonly result: Result;

  constructor(
    private readonly match: Match,
    private readonly builder: Builder,
    send: Send,
    ask: Ask,
  ) {
    this.chat = new Chat(match, ask);
    this.progress = new Progress(match);
    this.nextWave = new NextWave(match, send);
    this.players = new PlayerList(match, send);
    this.readyPanel = new ReadyPanel(match, send, ask);
    this.votes = new Votes(match, send);
    this.buildBar = new BuildBar(match, builder);
    this.detail = new StructureCard(match, builder);
    this.hints = new Hints(match, builder);
    this.result = new Result(match, send);
    this.setUpTools();
    // These bubble here after a panel's own listener has acted.
    this.root.addEventListener("click", this.update);
    this.root.addEventListener("pointermove", this.update);
  }

  readonly update = (): void => {
    const { match, root } = this;
    const { latest } = match;
    if (!latest) return;
    root.hidden = false;
    root.dataset.phase = Phase[latest.phase];
    applyPlayerColour(root, match.colourOf(match.welcome.player));
    setPressed(element("#ping"), this.builder.pinging);
    element("#watching").hidden = !match.spectating || match.over;
    this.progress.update(latest);
    this.nextWave.update(latest);
    this.players.update();
    this.readyPanel.update();
    this.votes.update(performance.now() / 1000);
    this.buildBar.update();
    this.detail.update(this.buildBar.hovered);
    this.hints.update();
    this.result.update(latest);
  };

  /** Call it every frame. A paused match may send nothing, while its vote still counts down. */
  showSilence(silentS: number): void {
    const { over, roster } = this.match;
    const stalled = silentS > STALL_S && !over && !roster.paused;
    element("#stalled").toggleAttribute("hidden", !stalled);
    if (roster.ballot) this.votes.update(performance.now() / 1000);
  }

  disconnect(): void {
    this.result.connected = false;
    find("#menu", HTMLDialogElement).close();
    this.update();
  }

  private setUpTools(): void {
    for (const holder of this.root.querySelectorAll<HTMLElement>("[data-icon]")) {
      showIcon(holder, holder.dataset.icon ?? "");
    }
    element("#ping").hidden = this.match.spectating;
    onClick("#ping", () => {
      this.builder.togglePing();
    });
    onClick("#show-players", () => {
      setPressed(element("#show-players"), element("#players").classList.toggle("open"));
    });
    const menu = find("#menu", HTMLDialogElement);
    onClick("#show-menu", () => {
      menu.showModal();
    });
    for (const button of menu.querySelectorAll<HTMLElement>(".closes")) {
      onClick(button, () => {
        menu.close();
      });
    }
  }
}
