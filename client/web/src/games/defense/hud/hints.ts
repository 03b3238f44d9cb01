// One line of advice at a time, until the player has finished a match or has had enough.
import { Phase } from "redoubt-client";
import { Weapon } from "redoubt-client/defense";
import { loadSetting, saveSetting } from "../../../engine/settings";
import { element, onClick, setText } from "../../../engine/ui/dom";
import type { Builder } from "../input/builder";
import { type DefenseState, isWall } from "../state";

/** The first thing that the player has yet to try, or "" if there is none. */
export function nextHint(state: DefenseState, { held, selected }: Builder): string {
  if (selected) return "";
  const { rules } = state;
  const { player } = state.match.welcome;
  const owned = state.structures
    .filter(({ owner }) => owner === player)
    .map(({ kind }) => rules.structures[kind]);
  const towers = owned.filter(({ weapon }) => weapon !== Weapon.Unarmed);
  if (towers.length === 0) {
    return held && held.weapon !== Weapon.Unarmed
      ? "Place it beside the route, so that its ring covers as much of it as you can."
      : "The enemy follows the marked route to your base. Pick a tower below.";
  }
  const wall = rules.structures.find(isWall);
  if (wall && !owned.some(isWall) && state.credits >= wall.cost) {
    return "Pick the wall and drag it across the route. A longer way means more shots.";
  }
  if (state.latest?.phase === Phase.Preparing) {
    return state.match.seat?.ready
      ? ""
      : "Spend the rest, then press Ready to bring the first wave.";
  }
  const affordable = towers.some(({ upgrades }) =>
    upgrades.some((next) => rules.structures[next].cost <= state.credits),
  );
  return affordable && towers.every(({ level }) => level === 0)
    ? "With nothing in hand, choose one of your towers to upgrade it."
    : "";
}

export class Hints {
  private wanted = loadSetting("hints") !== "off";

  constructor(
    private readonly state: DefenseState,
    private readonly builder: Builder,
  ) {
    onClick("#hint button", this.retire);
  }

  update(): void {
    const { state } = this;
    if (this.wanted && state.match.over && !state.match.spectating) this.retire();
    const hint = this.wanted && !state.match.spectating ? nextHint(state, this.builder) : "";
    element("#hint").hidden = hint === "";
    setText(element("#hint span"), hint);
  }

  private readonly retire = (): void => {
    this.wanted = false;
    saveSetting("hints", "off");
  };
}
