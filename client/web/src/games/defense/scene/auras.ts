// The auras that matter to what the player has selected, or is about to build.
import { type Site, type StructureKind, Weapon } from "redoubt-client/defense";
import type { Circle } from "../../../engine/render/surface_materials";
import type { Builder } from "../input/builder";
import { footOf } from "../input/ghost";
import type { DefenseState } from "../state";
import { AURA } from "./palette";

/** A tower in hand shows the auras that it is this near to being in. */
const NEAR_M = 6;

/** Its own aura comes first, and then those that reach it. */
export function aurasInPlay(
  { structures, rules, map }: DefenseState,
  { held, plan, selected }: Builder,
): Circle[] {
  const site = selected ?? plan.at(-1);
  const kind = selected ? rules.structures[selected.kind] : held;
  if (!site || !kind) return [];
  const auraOf = (at: Site, { aura }: StructureKind): Circle[] =>
    aura ? [{ at: footOf(at, map.cellM), radiusM: aura.radiusM, colour: AURA }] : [];
  if (kind.weapon === Weapon.Unarmed) return auraOf(site, kind);
  const { x, z } = footOf(site, map.cellM);
  const others = structures
    .filter((other) => other !== selected && rules.structures[other.kind].aura)
    .flatMap((other) => auraOf(other, rules.structures[other.kind]))
    .filter(({ at, radiusM }) => Math.hypot(at.x - x, at.z - z) <= radiusM + (held ? NEAR_M : 0));
  return [...auraOf(site, kind), ...others];
}
