// What comes next and when, with the button that brings it now.
import { Phase } from "redoubt-client";
import type { DefenseSnapshot, EnemyKind } from "redoubt-client/defense";
import { cssColour } from "../../../engine/render/palette";
import { element, fillIn, onClick, setText, showRows } from "../../../engine/ui/dom";
import { count, minutes, titleOf } from "../../../engine/ui/format";
import { showIcon } from "../../../engine/ui/icons";
import type { SendCommand } from "../input/builder";
import type { DefenseState } from "../state";
import { enemyIcon, ICONS } from "./icons";

export class NextWave {
  private readonly root = element("#next-wave");
  /** The wave before which each kind was first announced. Its hint shows unasked then. */
  private readonly firstAnnounced = new Map<number, number>();
  /** The player's choice to see every hint or none, which lasts until the next wave. */
  private choice: { readonly wave: number; readonly shown: boolean } | null = null;

  constructor(
    private readonly state: DefenseState,
    send: SendCommand,
  ) {
    onClick("#call", () => send({ type: "callWave" }));
    onClick("#advice", () => {
      this.choice = { wave: state.latest?.wave ?? 0, shown: !this.advising };
    });
  }

  update({ phase, wave, nextWave, nextWaveTick, elapsedTicks, callBonus }: DefenseSnapshot): void {
    const { root, firstAnnounced, state } = this;
    const { rules } = state;
    const { ticksPerSecond } = state.match.welcome;
    // A load test's match has no waves, so its first is overdue for ever.
    root.hidden = nextWave.length === 0 || nextWaveTick < elapsedTicks || state.match.over;
    if (root.hidden) return;
    fillIn(root, {
      title: `Next: wave ${wave + 1}`,
      due: phase === Phase.Running ? minutes((nextWaveTick - elapsedTicks) / ticksPerSecond) : "",
    });
    const chosen = this.choice?.wave === wave ? this.choice.shown : null;
    showRows(element("ul", root), "#wave-group", nextWave, (row, group) => {
      const kind = rules.enemies[group.kind];
      if (!firstAnnounced.has(group.kind)) firstAnnounced.set(group.kind, wave);
      row.title = kind.hint;
      element(".about", row).dataset.name = titleOf(kind.name);
      showEnemy(element(".icon", row), kind);
      fillIn(row, {
        name: titleOf(kind.name),
        count: count(group.count),
        about: (chosen ?? firstAnnounced.get(group.kind) === wave) ? kind.hint : "",
      });
    });
    element("#advice").setAttribute("aria-expanded", String(this.advising));
    element("#call").hidden = callBonus === null || state.match.spectating;
    setText(element("#call .price"), callBonus ? `+${count(callBonus)}` : "");
  }

  private get advising(): boolean {
    return this.root.querySelector(".about:not(:empty)") !== null;
  }
}

function showEnemy(icon: HTMLElement, kind: EnemyKind): void {
  showIcon(icon, enemyIcon(kind), ICONS);
  icon.classList.toggle("coloured", kind.colour !== null);
  icon.style.setProperty("--foe", kind.colour === null ? null : cssColour(kind.colour));
  // Less than in the field, so that it keeps to its row.
  icon.style.scale = String(kind.size ** 0.25);
}
