// The panels that a match of any game has.
import { type Ask, Phase, type Send } from "redoubt-client";
import type { GameClient } from "../game_client";
import type { Match } from "../match/match";
import { Chat } from "./chat";
import { element, find, onClick, setPressed } from "./dom";
import { showToolIcons } from "./icons";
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
  readonly players: PlayerList;
  private readonly readyPanel: ReadyPanel;
  private readonly votes: Votes;
  private readonly result: Result;

  constructor(
    private readonly match: Match,
    private readonly game: GameClient,
    send: Send,
    ask: Ask,
  ) {
    this.chat = new Chat(match, ask);
    this.players = new PlayerList(match, game, send);
    this.readyPanel = new ReadyPanel(match, game.goal, send, ask);
    this.votes = new Votes(match, send);
    this.result = new Result(match, game, send);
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
    element("#watching").hidden = !match.spectating || match.over;
    this.players.update();
    this.readyPanel.update();
    this.votes.update(performance.now() / 1000);
    this.result.update();
    this.game.updateHud?.();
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
    showToolIcons(this.root);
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
