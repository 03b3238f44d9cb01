// The players by rank, and the host's lock. Choosing another player offers a gift, or a kick.
import { Motion, Phase, type Seat, type Send, type Target } from "redoubt-client";
import type { Match } from "../match/match";
import { element, fillIn, onClick, setPressed, setText, showRows } from "./dom";
import { count, describeMatch } from "./format";
import { applyPlayerColour } from "./profile";

/** The host kicks at once, even someone who is away. Others open a vote, but not on the host. */
export function kickLabel({ hosting, over, roster }: Match, target: Seat): string | null {
  if (over || target.player === roster.host) return null;
  if (hosting) return "Kick";
  return target.connected ? "Vote to kick" : null;
}

/** Says why fewer credits can be given than are held. "" if they all can. */
export function giftNote({ credits, giftable }: Match): string {
  if (giftable >= credits) return "";
  const limit = giftable > 0 ? `You can give ${count(giftable)}.` : "Earn some first.";
  return `You joined late, so your starting credits cannot be given. ${limit}`;
}

export class PlayerList {
  private readonly list = element("#ranking");
  private readonly giftButtons = document.querySelectorAll<HTMLElement>("[data-gift]");
  /** A participant's id, so that the choice cannot pass to the next holder of their seat. */
  private chosenId: number | null = null;

  constructor(
    private readonly match: Match,
    send: Send,
  ) {
    setText(element("#match-name"), describeMatch(match.welcome));
    // Rows change places as ranks do, so the list listens, not the row.
    this.list.addEventListener("click", ({ target }) => {
      const row = (target as Element).closest("button");
      const id = row && Number(row.dataset.participant);
      this.chosenId = id === this.chosenId ? null : id;
    });
    const onChosen = (button: HTMLElement, act: (target: Target) => void) => {
      onClick(button, () => {
        const { chosen } = this;
        if (chosen) act({ player: chosen.player, participant: chosen.participant });
      });
    };
    for (const button of this.giftButtons) {
      onChosen(button, (target) => send({ type: "give", ...target, credits: this.giftOf(button) }));
    }
    onChosen(element("#kick"), (target) => {
      send({ type: "vote", motion: Motion.Kick, ...target, yes: true });
      this.chosenId = null;
    });
    onClick("#lock", () => send({ type: "lock", locked: !match.roster.locked }));
  }

  update(): void {
    if (!this.chosen) this.chosenId = null;
    this.showRanking();
    this.showPlayerActions();
    this.showAdmission();
  }

  private get chosen(): Seat | undefined {
    return this.match.roster.seats.find(({ participant }) => participant === this.chosenId);
  }

  private giftOf({ dataset }: HTMLElement): number {
    return dataset.gift === "all" ? this.match.giftable : Number(dataset.gift);
  }

  private showRanking(): void {
    const { match } = this;
    const { roster, welcome, spectating } = match;
    const preparing = match.latest?.phase === Phase.Preparing;
    showRows(this.list, "#standing", match.standings(), (row, standing, index) => {
      const { player, participant, name, connected, ready, kills, credits } = standing;
      row.dataset.participant = String(participant);
      applyPlayerColour(row, standing.colour);
      setPressed(row, participant === this.chosenId);
      row.toggleAttribute("disabled", spectating || player === welcome.player);
      row.classList.toggle("you", player === welcome.player);
      row.classList.toggle("away", !connected);
      row.classList.toggle("ready", preparing && ready);
      element(".crown", row).hidden = player !== roster.host;
      const state = !connected ? "away" : ready ? "✓ ready" : "…";
      fillIn(row, {
        rank: index + 1,
        name,
        price: count(credits),
        kills: preparing ? state : count(kills),
      });
    });
    setText(element("#players .heading"), preparing ? "" : "Kills");
  }

  private showPlayerActions(): void {
    const { chosen, match } = this;
    element("#player-actions").hidden = !chosen;
    if (!chosen) return;
    for (const button of this.giftButtons) {
      const credits = this.giftOf(button);
      button.toggleAttribute("disabled", credits <= 0 || credits > match.giftable);
    }
    setText(element("#player-actions .note"), giftNote(match));
    const kick = kickLabel(match, chosen);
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
