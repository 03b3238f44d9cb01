// The card on the kind in hand, or on the selected structure with what its owner can do to it.
import type { Builder } from "../input/builder";
import type { Match } from "../match/match";
import { Phase, Priority, type Structure, type StructureKind, Weapon } from "../net/messages";
import { element, fillIn, onClick, setText, showRows } from "./dom";
import { showIcon, structureIcon } from "./icons";
import { wearColour } from "./profile";
import { count, statsOf, titleOf } from "./wording";

export class Detail {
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
    const mine = selected?.owner === match.welcome.player;
    const next = mine && kind.upgrade !== null ? structures[kind.upgrade] : undefined;
    wearColour(root, match.colourOf(selected?.owner ?? match.welcome.player));
    showIcon(element(".icon", root), structureIcon(kind));
    fillIn(root, {
      name: titleOf(kind.name),
      level: selected && (kind.level > 0 || kind.upgrade !== null) ? `Level ${kind.level + 1}` : "",
      about: selected ? this.describe(selected) : kind.hint,
    });
    showStats(element(".stats", root), kind, next);
    element(".actions", root).hidden = !mine;
    if (selected && mine) this.showActions(selected, kind, next);
  }

  private describe({ owner, health }: Structure): string {
    const { match } = this;
    const whose = owner === match.welcome.player ? "Yours" : `Built by ${match.nameOf(owner)}`;
    return `${Math.ceil(health * 100)}% health · ${whose}`;
  }

  private showActions(
    { health, priority }: Structure,
    kind: StructureKind,
    next?: StructureKind,
  ): void {
    const { latest, welcome, credits } = this.match;
    const share = latest?.phase === Phase.Preparing ? 1 : welcome.rules.refundShare * health;
    setText(element("#sell .price"), `+${count(Math.floor(kind.worth * share))}`);
    element("#upgrade").hidden = !next;
    element("#upgrade").classList.toggle("dear", (next?.cost ?? 0) > credits);
    setText(element("#upgrade .price"), count(next?.cost ?? 0));
    element("#priority").hidden = kind.weapon === Weapon.Unarmed || kind.weapon === Weapon.Frost;
    setText(element("#priority b"), Priority[priority]);
  }
}

function showStats(list: HTMLElement, kind: StructureKind, next?: StructureKind): void {
  const upgraded = next && statsOf(next);
  showRows(list, "#stat", [...statsOf(kind)], (row, [label, value]) => {
    const after = upgraded?.get(label) ?? value;
    fillIn(row, { label, value, after: after === value ? "" : `▸ ${after}` });
  });
}
