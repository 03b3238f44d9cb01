// Describes tower defense's rules and structures in words.
import {
  type Boost,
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
  if (goal === Goal.Script) return "Hold the base, and meet the objectives";
  return waveStartsS.length === 1 ? "Defeat the wave" : `Defeat all ${waveStartsS.length} waves`;
}

const TARGETS = new Map([
  [Targets.Ground, "Ground"],
  [Targets.Air, "Air"],
  [Targets.Both, "Ground, air"],
]);

function figure(value: number): string {
  return String(Number(value.toFixed(value < 10 ? 2 : 1)));
}

/** Such as "+25% damage, −10% range". "" if it changes nothing. */
export function describeBoost({ damage, range, rate }: Boost): string {
  return Object.entries({ damage, range, "fire rate": rate })
    .map(([name, factor]) => ({ name, percent: Math.round((factor - 1) * 100) }))
    .filter(({ percent }) => percent !== 0)
    .map(({ name, percent }) => `${percent > 0 ? "+" : "−"}${Math.abs(percent)}% ${name}`)
    .join(", ");
}

function weaponStats(kind: StructureKind): Map<string, string> {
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

/** What a structure does, as labels and values. A plain wall has none. */
export function statsOf(kind: StructureKind): Map<string, string> {
  const { aura, blocksFire } = kind;
  const stats = weaponStats(kind);
  if (aura) stats.set("Aura", `${figure(aura.radiusM)} m`).set("Gives", describeBoost(aura));
  if (blocksFire) stats.set("Blocks", "Bullets, flame");
  return stats;
}

/** Each figure that either kind has. `after` is "" if the upgrade leaves it as it is. */
export function compareStats(
  kind: StructureKind,
  upgraded: StructureKind,
): { label: string; value: string; after: string }[] {
  const [now, next] = [statsOf(kind), statsOf(upgraded)];
  return [...new Set([...now.keys(), ...next.keys()])].map((label) => {
    const [value, after] = [now.get(label) ?? "none", next.get(label) ?? "none"];
    return { label, value, after: after === value ? "" : after };
  });
}

/** The figures that an upgrade changes, one to a line. */
export function describeUpgrade(kind: StructureKind, upgraded: StructureKind): string {
  return compareStats(kind, upgraded)
    .filter(({ after }) => after !== "")
    .map(({ label, after }) => `${label} ${after}`)
    .join("\n");
}

export function describeDetour(changeM: number): string {
  if (changeM === 0) return "";
  return `Route ${Math.abs(changeM)} m ${changeM > 0 ? "longer" : "shorter"}`;
}
