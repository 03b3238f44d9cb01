// The buttons that give credits to the player who is selected in the player list.
import type { Seat } from "redoubt-client";
import { element, onClick, setText } from "../../../engine/ui/dom";
import { count } from "../../../engine/ui/format";
import type { SendCommand } from "../input/builder";
import type { DefenseState } from "../state";

/** Says why fewer credits can be given than are held. "" if they all can. */
export function giftNote({ credits, giftable }: DefenseState): string {
  if (giftable >= credits) return "";
  const limit = giftable > 0 ? `You can give ${count(giftable)}.` : "Earn some first.";
  return `You joined late, so your starting credits cannot be given. ${limit}`;
}

export class Gifts {
  private readonly buttons = document.querySelectorAll<HTMLElement>("[data-gift]");

  constructor(
    private readonly state: DefenseState,
    send: SendCommand,
    selectedSeat: () => Seat | undefined,
  ) {
    for (const button of this.buttons) {
      onClick(button, () => {
        const seat = selectedSeat();
        if (!seat) return;
        const { player, participant } = seat;
        send({ type: "give", player, participant, credits: this.creditsOf(button) });
      });
    }
  }

  update(): void {
    for (const button of this.buttons) {
      const credits = this.creditsOf(button);
      button.toggleAttribute("disabled", credits <= 0 || credits > this.state.giftable);
    }
    setText(element("#player-actions .note"), giftNote(this.state));
  }

  private creditsOf({ dataset }: HTMLElement): number {
    return dataset.gift === "all" ? this.state.giftable : Number(dataset.gift);
  }
}
