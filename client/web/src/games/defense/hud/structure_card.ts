// The card on the kind in hand, or on the selected structure with what the player can do to it.
import { NONE, Priority, type Structure, type StructureKind, Weapon } from "redoubt-client";
import type { Match } from "../../../engine/match/match";
import { element, fillIn, onClick, setText, showRows } from "../../../engine/ui/dom";
import { count, statsOf, titleOf } from "../../../engine/ui/format";
import { showIcon, structureIcon } from "../../../engine/ui/icons";
import { applyPlayerColour } from "../../../engine/ui/profile";
import type { Builder } from "../input/builder";
import { changeRefusal, sellRefusal, upgradeRefusal } from "../input/refusals";

export class StructureCard {
  private readonly root = element("#detail");

  constructor(
    private readonly match: Match,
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
    const { root, match, builder } = this;
    const { structures } = match.welcome.rules;
    const selected = hovered === null ? builder.selected : undefined;
    const index = hovered ?? builder.kind ?? selected?.kind;
    root.hidden = index === undefined || match.over;
    if (index === undefined) return;

    const kind = structures[index];
    const offered = match.spectating ? undefined : selected;
    const next = offered && kind.upgrade !== null ? structures[kind.upgrade] : undefined;
    applyPlayerColour(root, match.colourOf(selected?.owner ?? match.welcome.player));
    showIcon(element(".icon", root), structureIcon(kind));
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
    const { match } = this;
    if (owner === NONE) return "Its builder has left, so any player may use it";
    return owner === match.welcome.player ? "Yours" : `Built by ${match.nameOf(owner)}`;
  }

  /** Returns why any of them is disabled. */
  private showActions(structure: Structure, kind: StructureKind, next?: StructureKind): string {
    const { match } = this;
    const refusals = {
      "#upgrade": next ? upgradeRefusal(match, structure, next) : "",
      "#priority": changeRefusal(match, structure),
      "#sell": sellRefusal(match, structure),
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
