// Describes tower defense's rules and structures in words.
import {
  Difficulty,
  Goal,
  type Rules,
  type StructureKind,
  Targets,
  Weapon,
} from "redoubt-client/defense";
import { minutes, titleOf } from "../../../engine/ui/format";
import type { DefenseState } from "../state";

export function describeMatch({ map, rules }: DefenseState): string {
  const difficulty = rules.difficulty in Difficulty ? [Difficulty[rules.difficulty]] : [];
  return [map.name, rules.name, ...difficulty].map(titleOf).join(" · ");
}

export function describeGoal({ goal, durationS, waveStartsS }: Rules): string {
  if (goal === Goal.Survive) return `Hold the base for ${minutes(durationS)}`;
  if (goal === Goal.Endless) return "Hold the base as long as you can";
  return waveStartsS.length === 1 ? "Defeat the wave" : `Defeat all ${waveStartsS.length} waves`;
}

const TARGETS = new Map([
  [Targets.Ground, "Ground"],
  [Targets.Air, "Air"],
  [Targets.Both, "Ground, air"],
]);

/** What a structure does, as labels and values. A wall has none. */
export function statsOf(kind: StructureKind): Map<string, string> {
  const figure = (value: number) => String(Number(value.toFixed(2)));
  const stats = new Map<string, string>();
  if (kind.weapon === Weapon.Unarmed) return stats;
  if (kind.damage > 0)
    stats.set("Damage", figure(kind.damage)).set("Reload", `${figure(kind.reloadS)} s`);
  if (kind.slow > 0) stats.set("Slows", `${Math.round(kind.slow * 100)}%`);
  stats.set(
    "Range",
    `${kind.minRangeM > 0 ? `${figure(kind.minRangeM)}–` : ""}${figure(kind.rangeM)} m`,
  );
  if (kind.blastRadiusM > 0) stats.set("Area", `${figure(kind.blastRadiusM)} m`);
  return stats.set("Hits", TARGETS.get(kind.targets) ?? "");
}

export function describeDetour(changeM: number): string {
  if (changeM === 0) return "";
  return `Route ${Math.abs(changeM)} m ${changeM > 0 ? "longer" : "shorter"}`;
}
