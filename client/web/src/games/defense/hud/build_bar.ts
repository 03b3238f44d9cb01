// The credits, and a button for each kind of structure that can be built.
import { copyOf, element, fillIn, onClick, setPressed, setText } from "../../../engine/ui/dom";
import { count, titleOf } from "../../../engine/ui/format";
import { showIcon } from "../../../engine/ui/icons";
import type { Builder } from "../input/builder";
import { designOf } from "../scene/models/towers";
import type { DefenseState } from "../state";
import { describeBoost } from "./descriptions";
import { ICONS } from "./icons";

const HOTKEYS = 9;

export class BuildBar {
  /** The kind whose button the mouse is on. */
  hovered: number | null = null;
  private readonly buttons = new Map<number, HTMLElement>();

  constructor(
    private readonly state: DefenseState,
    private readonly builder: Builder,
  ) {
    state.rules.structures.forEach((kind, index) => {
      if (kind.level > 0) return;
      const button = element("#kinds").appendChild(copyOf("#kind"));
      const key = this.buttons.set(index, button).size;
      fillIn(button, { name: titleOf(kind.name), price: count(kind.cost) });
      showIcon(element(".icon", button), designOf(kind), ICONS);
      if (kind.aura) button.title = `Gives nearby towers ${describeBoost(kind.aura)}`;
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
    const { builder, state } = this;
    element("#build").hidden = state.match.spectating || state.match.over;
    setText(element("#credits"), count(state.credits));
    for (const [index, button] of this.buttons) {
      setPressed(button, index === builder.kind);
      button.classList.toggle("unaffordable", state.rules.structures[index].cost > state.credits);
    }
  }
}
