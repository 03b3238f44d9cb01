// The players by rank, and the host's lock. Selecting another player offers a kick.
import { Motion, Phase, type Seat, type Send } from "redoubt-client";
import type { GameClient, PlayerScore, Scoreboard } from "../game_client";
import type { Match } from "../match/match";
import { element, fillIn, onClick, setPressed, setText, showRows } from "./dom";
import { applyPlayerColour } from "./profile";

/** The host kicks at once, even someone who is away. Others open a vote, but not on the host. */
export function kickLabel({ hosting, over, roster }: Match, target: Seat): string | null {
  if (over || target.player === roster.host) return null;
  if (hosting) return "Kick";
  return target.connected ? "Vote to kick" : null;
}

/** The highest score first, and then by seat. */
export function rankSeats(
  seats: readonly Seat[],
  scoreboard?: Scoreboard,
): (Seat & { score: PlayerScore })[] {
  return seats
    .map((seat) => ({ ...seat, score: scoreboard?.scoreOf(seat.player) ?? { value: 0, text: "" } }))
    .sort((a, b) => b.score.value - a.score.value || a.player - b.player);
}

export class PlayerList {
  private readonly list = element("#ranking");
  /** A participant's id, so that the choice cannot pass to the next holder of their seat. */
  private selectedId: number | null = null;

  constructor(
    private readonly match: Match,
    private readonly game: GameClient,
    send: Send,
  ) {
    setText(element("#match-name"), game.setting);
    // Rows change places as ranks do, so the list listens, not the row.
    this.list.addEventListener("click", ({ target }) => {
      const row = (target as Element).closest("button");
      const id = row && Number(row.dataset.participant);
      this.selectedId = id === this.selectedId ? null : id;
    });
    onClick("#kick", () => {
      if (!this.selected) return;
      const { player, participant } = this.selected;
      send({ type: "vote", motion: Motion.Kick, player, participant, yes: true });
      this.selectedId = null;
    });
    onClick("#lock", () => send({ type: "lock", locked: !match.roster.locked }));
  }

  update(): void {
    if (!this.selected) this.selectedId = null;
    this.showRanking();
    this.showPlayerActions();
    this.showAdmission();
  }

  get selected(): Seat | undefined {
    return this.match.roster.seats.find(({ participant }) => participant === this.selectedId);
  }

  private showRanking(): void {
    const { match } = this;
    const { roster, welcome, spectating } = match;
    const { scoreboard } = this.game;
    const preparing = match.latest?.phase === Phase.Preparing;
    showRows(
      this.list,
      "#standing",
      rankSeats(roster.seats, scoreboard),
      (row, standing, index) => {
        const { player, participant, name, connected, ready, score } = standing;
        row.dataset.participant = String(participant);
        applyPlayerColour(row, standing.colour);
        setPressed(row, participant === this.selectedId);
        row.toggleAttribute("disabled", spectating || player === welcome.player);
        row.classList.toggle("you", player === welcome.player);
        row.classList.toggle("away", !connected);
        row.classList.toggle("ready", preparing && ready);
        element(".crown", row).hidden = player !== roster.host;
        const state = !connected ? "away" : ready ? "✓ ready" : "…";
        fillIn(row, {
          ...score.fields,
          rank: index + 1,
          name,
          score: preparing ? state : score.text,
        });
      },
    );
    setText(element("#players .heading"), preparing ? "" : (scoreboard?.heading ?? ""));
  }

  private showPlayerActions(): void {
    const { selected, match } = this;
    element("#player-actions").hidden = !selected;
    if (!selected) return;
    const kick = kickLabel(match, selected);
    element("#kick").hidden = kick === null;
    setText(element("#kick"), kick ?? "");
  }

  private showAdmission(): void {
    const { hosting, roster } = this.match;
    const { locked, spectators } = roster;
    const facts = [locked && "Locked", spectators > 0 && `${spectators} watching`].filter(Boolean);
    setText(element("#spectators"), facts.join(" · "));
    element("#admission").hidden = facts.length === 0 && !hosting;
    element("#lock").hidden = !hosting;
    setText(element("#lock"), locked ? "Unlock" : "Lock");
  }
}
