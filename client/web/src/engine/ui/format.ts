// The sentences and figures of the interface.
import { Difficulty, type StructureKind, Targets, Weapon, type Welcome } from "redoubt-client";

const COUNTS = new Intl.NumberFormat("en");

export function count(value: number): string {
  return COUNTS.format(value);
}

export function minutes(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Makes "Old bridge" of a name such as "old_bridge". */
export function titleOf(name: string): string {
  return name.replaceAll("_", " ").replace(/^./u, (first) => first.toUpperCase());
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function describeMatch({ map, rules }: Welcome): string {
  const difficulty = rules.difficulty in Difficulty ? [Difficulty[rules.difficulty]] : [];
  return [map.name, rules.name, ...difficulty].map(titleOf).join(" · ");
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
