// The players by rank. Choosing another offers a gift of credits, or a vote to kick them.
import type { Match } from "../match/match";
import type { Send } from "../net/encode";
import { Motion, NONE, Phase } from "../net/messages";
import { element, fillIn, onClick, setPressed, setText, showRows } from "./dom";
import { wearColour } from "./profile";
import { count, describeMatch } from "./wording";

export class Players {
  private readonly list = element("#ranking");
  private chosen = NONE;

  constructor(
    private readonly match: Match,
    send: Send,
  ) {
    setText(element("#match-name"), describeMatch(match.welcome));
    // Rows change places as ranks do, so the list listens, not the row.
    this.list.addEventListener("click", ({ target }) => {
      const player = Number((target as Element).closest("button")?.dataset.player ?? NONE);
      this.chosen = player === this.chosen ? NONE : player;
    });
    for (const button of document.querySelectorAll<HTMLElement>("[data-gift]")) {
      onClick(button, () => {
        const credits = Math.min(Number(button.dataset.gift), match.credits);
        send({ type: "give", player: this.chosen, credits });
      });
    }
    onClick("#kick", () => {
      send({ type: "vote", motion: Motion.Kick, player: this.chosen, yes: true });
      this.chosen = NONE;
    });
  }

  update(): void {
    const { match } = this;
    const { roster, welcome, spectating } = match;
    const preparing = match.latest?.phase === Phase.Preparing;
    showRows(this.list, "#standing", match.standings(), (row, standing, index) => {
      const { player, name, connected, ready, kills, credits } = standing;
      row.dataset.player = String(player);
      wearColour(row, standing.colour);
      setPressed(row, player === this.chosen);
      row.toggleAttribute("disabled", spectating || player === welcome.player);
      row.classList.toggle("you", player === welcome.player);
      row.classList.toggle("away", !connected);
      row.classList.toggle("ready", preparing && ready);
      const state = !connected ? "away" : ready ? "✓ ready" : "…";
      fillIn(row, {
        rank: index + 1,
        name,
        price: count(credits),
        kills: preparing ? state : count(kills),
      });
    });
    setText(element("#players .heading"), preparing ? "" : "Kills");
    setText(element("#spectators"), roster.spectators > 0 ? `${roster.spectators} watching` : "");

    const chosen = roster.seats.find(({ player }) => player === this.chosen);
    element("#dealings").hidden = !chosen;
    element("#kick").hidden = !chosen?.connected;
    for (const button of document.querySelectorAll("[data-gift]")) {
      button.toggleAttribute("disabled", match.credits <= 0);
    }
  }
}
