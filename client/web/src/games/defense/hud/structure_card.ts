// The card on the kind in hand, or on the selected structure with what the player can do to it.
import { NONE } from "redoubt-client";
import {
  type Boost,
  boosted,
  NO_BOOST,
  Priority,
  type Structure,
  type StructureKind,
  Weapon,
} from "redoubt-client/defense";
import { element, fillIn, onClick, setText, showRows } from "../../../engine/ui/dom";
import { count, titleOf } from "../../../engine/ui/format";
import { showIcon } from "../../../engine/ui/icons";
import { applyPlayerColour } from "../../../engine/ui/profile";
import type { Builder } from "../input/builder";
import { changeRefusal, sellRefusal, upgradeRefusal } from "../input/refusals";
import { designOf } from "../scene/models/towers";
import type { DefenseState } from "../state";
import { compareStats, describeBoost, describeUpgrade, statsOf } from "./descriptions";
import { ICONS } from "./icons";

export class StructureCard {
  private readonly root = element("#detail");
  private readonly upgrades = this.root.querySelectorAll<HTMLElement>(".upgrade");

  constructor(
    private readonly state: DefenseState,
    private readonly builder: Builder,
  ) {
    this.upgrades.forEach((button, branch) => {
      onClick(button, () => {
        builder.upgrade(branch);
      });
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
    // Where there are several upgrades, each one's button has its figures.
    const next = offered && kind.upgrades.length === 1 ? structures[kind.upgrades[0]] : kind;
    const boost = selected?.boost ?? NO_BOOST;
    applyPlayerColour(root, state.match.colourOf(selected?.owner ?? state.match.welcome.player));
    showIcon(element(".icon", root), designOf(kind), ICONS);
    fillIn(root, {
      name: titleOf(kind.name),
      level: selected && (kind.level > 0 || kind.upgrade !== null) ? `Level ${kind.level + 1}` : "",
      about: selected ? this.describe(selected) : kind.hint,
      boost: kind.weapon === Weapon.Unarmed ? "" : describeBoost(boost),
      refusal: offered ? this.showActions(offered, kind) : "",
    });
    showStats(element(".stats", root), kind, next, boost);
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
  private showActions(structure: Structure, kind: StructureKind): string {
    const { state } = this;
    const refusals = {
      "#priority": changeRefusal(state, structure),
      "#sell": sellRefusal(state, structure),
    };
    for (const [button, refusal] of Object.entries(refusals)) {
      element(button).toggleAttribute("disabled", refusal !== "");
    }
    setText(element("#sell .price"), `+${count(structure.refund)}`);
    element("#priority").hidden = kind.weapon === Weapon.Unarmed || kind.weapon === Weapon.Frost;
    setText(element("#priority b"), Priority[structure.priority]);
    const reasons = [this.showUpgrades(structure, kind), ...Object.values(refusals)];
    return [...new Set(reasons)].filter(Boolean).join(" ");
  }

  /** Returns why none of them can be had. */
  private showUpgrades(structure: Structure, kind: StructureKind): string {
    const { state } = this;
    const { boost } = structure;
    const branches = kind.upgrades.map((next) => state.rules.structures[next]);
    const refusals = branches.map((next) => upgradeRefusal(state, structure, next));
    const named = branches.length > 1 || branches.some(({ name }) => name !== kind.name);
    element(".actions", this.root).classList.toggle("branching", named);
    this.upgrades.forEach((button, branch) => {
      const next = branches.at(branch);
      button.hidden = !next;
      if (!next) return;
      button.toggleAttribute("disabled", refusals[branch] !== "");
      fillIn(button, {
        branch:
          branches.length > 1
            ? titleOf(next.name)
            : `Upgrade${named ? ` to ${titleOf(next.name)}` : ""}`,
        price: count(next.cost),
        advice: named && next.hint !== kind.hint ? next.hint : "",
        changes:
          branches.length > 1 ? describeUpgrade(boosted(kind, boost), boosted(next, boost)) : "",
      });
    });
    return refusals.includes("") ? "" : (refusals.at(0) ?? "");
  }
}

function showStats(
  list: HTMLElement,
  kind: StructureKind,
  next: StructureKind,
  boost: Boost,
): void {
  const plain = statsOf(kind);
  const stats = compareStats(boosted(kind, boost), boosted(next, boost));
  showRows(list, "#stat", stats, (row, { label, value, after }) => {
    fillIn(row, { label, value, after: after && `▸ ${after}` });
    row.classList.toggle("boosted", value !== (plain.get(label) ?? value));
  });
}
