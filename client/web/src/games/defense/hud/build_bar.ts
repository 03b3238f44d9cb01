// The credits, and a button for each kind of structure that can be built.
import type { Match } from "../../../engine/match/match";
import { copyOf, element, fillIn, onClick, setPressed, setText } from "../../../engine/ui/dom";
import { count, titleOf } from "../../../engine/ui/format";
import { showIcon, structureIcon } from "../../../engine/ui/icons";
import type { Builder } from "../input/builder";

const HOTKEYS = 9;

export class BuildBar {
  /** The kind whose button the mouse is on. */
  hovered: number | null = null;
  private readonly buttons = new Map<number, HTMLElement>();

  constructor(
    private readonly match: Match,
    private readonly builder: Builder,
  ) {
    match.welcome.rules.structures.forEach((kind, index) => {
      if (kind.level > 0) return;
      const button = element("#kinds").appendChild(copyOf("#kind"));
      const key = this.buttons.set(index, button).size;
      fillIn(button, { name: titleOf(kind.name), price: count(kind.cost) });
      showIcon(element(".icon", button), structureIcon(kind));
      if (key <= HOTKEYS) {
        setText(element("kbd", button), key);
        button.dataset.keys = `Digit${key} Numpad${key}`;
      }
      onClick(button, () => {
        builder.toggle(index);
      });
      button.addEventListener("pointerenter", ({ pointerType }) => {
        if (pointerType === "mouse") this.hovered = index;
      });
      button.addEventListener("pointerleave", () => (this.hovered = null));
    });
  }

  update(): void {
    const { builder, match } = this;
    element("#build").hidden = match.spectating || match.over;
    setText(element("#credits"), count(match.credits));
    for (const [index, button] of this.buttons) {
      setPressed(button, index === builder.kind);
      button.classList.toggle(
        "unaffordable",
        match.welcome.rules.structures[index].cost > match.credits,
      );
    }
  }
}
