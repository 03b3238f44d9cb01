// The credits, a button for each kind of structure, and a line on what is held or selected.
import type { Builder } from "../input/builder";
import type { Match } from "../match/match";
import { Weapon } from "../net/messages";
import { copyOf, element, setText } from "./dom";
import { describeKind } from "./wording";

const HOTKEYS = 9;

export class BuildBar {
  private readonly buttons: readonly HTMLElement[];

  constructor(
    private readonly match: Match,
    private readonly builder: Builder,
  ) {
    const onClick = (button: HTMLElement, act: () => void) => {
      button.addEventListener("click", () => {
        act();
        this.update();
      });
    };
    this.buttons = match.welcome.rules.structures.map((kind, index) => {
      const button = copyOf("#kind");
      button.dataset.weapon = Weapon[kind.weapon];
      button.title = describeKind(kind);
      setText(element(".name", button), kind.name);
      setText(element(".price", button), kind.cost);
      setText(element("kbd", button), index < HOTKEYS ? index + 1 : "");
      onClick(button, () => {
        builder.toggle(index);
      });
      return button;
    });
    element("#kinds").append(...this.buttons);
    onClick(element("#sell"), () => {
      builder.sell();
    });
  }

  update(): void {
    const { builder, match } = this;
    setText(element("#credits"), match.credits.toLocaleString("en"));
    match.welcome.rules.structures.forEach(({ cost }, index) => {
      this.buttons[index].setAttribute("aria-pressed", String(index === builder.kind));
      this.buttons[index].classList.toggle("dear", cost > match.credits);
    });
    const detail = this.describe();
    element("#detail").hidden = detail === "";
    setText(element("#detail span"), detail);
    element("#sell").hidden = builder.selected?.owner !== match.welcome.player;
  }

  private describe(): string {
    const { held, plan, selected } = this.builder;
    if (held) {
      return plan.length > 1
        ? `${plan.length} × ${held.name}: ${plan.length * held.cost} credits`
        : describeKind(held);
    }
    if (!selected) return "";
    const { roster, welcome } = this.match;
    const { name } = welcome.rules.structures[selected.kind];
    const owner = roster.seats.find(({ player }) => player === selected.owner)?.name ?? "nobody";
    const whose = selected.owner === welcome.player ? `Your ${name}` : `A ${name} of ${owner}`;
    return `${whose}, at ${Math.ceil(selected.health * 100)}% health`;
  }
}
