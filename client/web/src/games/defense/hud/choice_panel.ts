// The cards of a choice that the script offers. The match goes on behind them.
import type { Answer } from "redoubt-client";
import type { Choice, DefenseSnapshot } from "redoubt-client/defense";
import { copyOf, element, fillIn, onClick, setPressed, setText } from "../../../engine/ui/dom";
import { minutes } from "../../../engine/ui/format";
import type { SendCommand } from "../input/builder";
import type { DefenseState } from "../state";

/** Side by side on the keyboard. The digits are the build bar's. */
const KEYS = [
  ["KeyJ", "J"],
  ["KeyK", "K"],
  ["KeyL", "L"],
  ["Semicolon", ";"],
  ["Quote", "'"],
] as const;
/** New cards take no press for this long, since it would have been meant for what they cover. */
const APPEAR_MS = 500;
const URGENT_S = 5;

/** A player's own choice. A spectator sees the one that lapses first. */
export function shownChoice({ match, mode }: DefenseState): Choice | undefined {
  if (match.over) return undefined;
  if (!match.spectating) return mode.choiceOf(match.welcome.player);
  return [...mode.current.choices].sort((a, b) => a.expiresTick - b.expiresTick).at(0);
}

export class ChoicePanel {
  private readonly root = element("#choice");
  private readonly cards = element(".cards", this.root);
  private buttons: readonly HTMLElement[] = [];
  private shownId: number | undefined;
  /** The pick that has been sent, until it is refused or the choice has gone. */
  private picked: { readonly option: number; readonly sequence: number } | null = null;

  constructor(
    private readonly state: DefenseState,
    private readonly send: SendCommand,
  ) {
    onClick("#choice .fold", () => {
      this.root.dataset.fold = this.unfolded ? "shut" : "open";
    });
  }

  applyAnswer({ sequence, accepted }: Answer): void {
    if (sequence === this.picked?.sequence && !accepted) this.picked = null;
  }

  update({ tick }: DefenseSnapshot): void {
    const { root } = this;
    const { match } = this.state;
    const choice = shownChoice(this.state);
    root.hidden = !choice;
    if (choice && choice.id !== this.shownId) this.deal(choice);
    this.shownId = choice?.id;
    if (!choice) return;

    const leftS = (choice.expiresTick - tick) / match.welcome.ticksPerSecond;
    fillIn(root, {
      chooser: match.spectating ? match.nameOf(choice.player) : "",
      prompt: choice.prompt,
      due: minutes(leftS),
    });
    root.classList.toggle("urgent", leftS <= URGENT_S);
    root.classList.toggle("watched", match.spectating);
    element(".fold", root).setAttribute("aria-expanded", String(this.unfolded));
    const closed = match.spectating || match.roster.paused || this.picked !== null;
    this.buttons.forEach((button, option) => {
      button.toggleAttribute("disabled", closed);
      setPressed(button, option === this.picked?.option);
    });
  }

  /** The style sheet decides, since on a phone the cards give way to a structure's. */
  private get unfolded(): boolean {
    return getComputedStyle(this.cards).display !== "none";
  }

  private deal({ id, options }: Choice): void {
    this.picked = null;
    this.root.dataset.fold = "auto";
    this.buttons = options.map(({ title, text }, option) => {
      const button = copyOf("#choice-card");
      fillIn(button, { title, text, fallback: option === 0 ? "Default" : "" });
      const key = this.state.match.spectating ? undefined : KEYS.at(option);
      if (key) button.dataset.keys = key[0];
      setText(element("kbd", button), key?.[1] ?? "");
      onClick(button, () => {
        this.picked = { option, sequence: this.send({ type: "choose", choice: id, option }) };
      });
      return button;
    });
    this.cards.replaceChildren(...this.buttons);
    this.cards.animate({ opacity: [0, 1], pointerEvents: ["none", "none"] }, APPEAR_MS);
  }
}
