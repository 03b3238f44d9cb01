// What auras and scripts do to a tower's figures.
import type { Boost, StructureKind } from "./messages";

export const NO_BOOST: Boost = { damage: 1, range: 1, rate: 1 };

/** No boost takes a tower's range past this. */
const MAX_RANGE_M = 64;

export function boostedRangeM({ rangeM }: StructureKind, { range }: Boost): number {
  return Math.min(MAX_RANGE_M, rangeM * range);
}

/** The kind, with the damage, range and reload time that it has under the boost. */
export function boosted(kind: StructureKind, boost: Boost): StructureKind {
  return {
    ...kind,
    damage: kind.damage * boost.damage,
    rangeM: boostedRangeM(kind, boost),
    reloadS: kind.reloadS / boost.rate,
  };
}
