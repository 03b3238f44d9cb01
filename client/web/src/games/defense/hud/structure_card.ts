// The card on the kind in hand, or on the selected structure with what the player can do to it.
import { NONE } from "redoubt-client";
import { Priority, type Structure, type StructureKind, Weapon } from "redoubt-client/defense";
import { element, fillIn, onClick, setText, showRows } from "../../../engine/ui/dom";
import { count, titleOf } from "../../../engine/ui/format";
import { showIcon } from "../../../engine/ui/icons";
import { applyPlayerColour } from "../../../engine/ui/profile";
import type { Builder } from "../input/builder";
import { changeRefusal, sellRefusal, upgradeRefusal } from "../input/refusals";
import type { DefenseState } from "../state";
import { statsOf } from "./descriptions";
import { ICONS, structureIcon } from "./icons";

export class StructureCard {
  private readonly root = element("#detail");

  constructor(
    private readonly state: DefenseState,
    private readonly builder: Builder,
  ) {
    onClick("#upgrade", () => {
      builder.upgrade();
    });
    onClick("#priority", () => {
      builder.cyclePriority();
    });
    onClick("#sell", () => {
      builder.sell();
    });
  }

  /** `hovered` is a kind that the player is looking at, which comes before the rest. */
  update(hovered: number | null): void {
    const { root, state, builder } = this;
    const { structures } = state.rules;
    const selected = hovered === null ? builder.selected : undefined;
    const index = hovered ?? builder.kind ?? selected?.kind;
    root.hidden = index === undefined || state.match.over;
    if (index === undefined) return;

    const kind = structures[index];
    const offered = state.match.spectating ? undefined : selected;
    const next = offered && kind.upgrade !== null ? structures[kind.upgrade] : undefined;
    applyPlayerColour(root, state.match.colourOf(selected?.owner ?? state.match.welcome.player));
    showIcon(element(".icon", root), structureIcon(kind), ICONS);
    fillIn(root, {
      name: titleOf(kind.name),
      level: selected && (kind.level > 0 || kind.upgrade !== null) ? `Level ${kind.level + 1}` : "",
      about: selected ? this.describe(selected) : kind.hint,
      refusal: offered ? this.showActions(offered, kind, next) : "",
    });
    showStats(element(".stats", root), kind, next);
    element(".actions", root).hidden = !offered;
  }

  private describe({ owner, health }: Structure): string {
    return `${Math.ceil(health * 100)}% health · ${this.describeOwner(owner)}`;
  }

  private describeOwner(owner: number): string {
    const { state } = this;
    if (owner === NONE) return "Its builder has left, so any player may use it";
    return owner === state.match.welcome.player ? "Yours" : `Built by ${state.match.nameOf(owner)}`;
  }

  /** Returns why any of them is disabled. */
  private showActions(structure: Structure, kind: StructureKind, next?: StructureKind): string {
    const { state } = this;
    const refusals = {
      "#upgrade": next ? upgradeRefusal(state, structure, next) : "",
      "#priority": changeRefusal(state, structure),
      "#sell": sellRefusal(state, structure),
    };
    for (const [button, refusal] of Object.entries(refusals)) {
      element(button).toggleAttribute("disabled", refusal !== "");
    }
    setText(element("#sell .price"), `+${count(structure.refund)}`);
    element("#upgrade").hidden = !next;
    setText(element("#upgrade .price"), count(next?.cost ?? 0));
    element("#priority").hidden = kind.weapon === Weapon.Unarmed || kind.weapon === Weapon.Frost;
    setText(element("#priority b"), Priority[structure.priority]);
    return [...new Set(Object.values(refusals))].filter(Boolean).join(" ");
  }
}

function showStats(list: HTMLElement, kind: StructureKind, next?: StructureKind): void {
  const upgraded = next && statsOf(next);
  showRows(list, "#stat", [...statsOf(kind)], (row, [label, value]) => {
    const after = upgraded?.get(label) ?? value;
    fillIn(row, { label, value, after: after === value ? "" : `▸ ${after}` });
  });
}
