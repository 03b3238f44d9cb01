// What the parts of the battlefield share.
import type { EnemyKind } from "redoubt-client/defense";
import type { Object3D } from "three";
import type { Effects } from "../../../engine/render/effects";
import type { Sprites } from "../../../engine/render/sprites";
import type { ZoneTexture } from "../../../engine/render/zone_texture";
import type { HealthBars } from "./health_bars";
import type { Turrets } from "./turrets";

export interface SceneContext {
  readonly scene: Object3D;
  readonly effects: Effects;
  readonly bars: HealthBars;
  /** Shadows and rings that lie on the ground. */
  readonly decals: Sprites;
  readonly turrets: Turrets;
  readonly zones: ZoneTexture;
}

/** A table for every byte that may name a kind of enemy. Kinds of one design share their entry. */
export function byKind<Design, Entry>(
  kinds: readonly EnemyKind[],
  designOf: (kind: EnemyKind | undefined) => Design,
  make: (design: Design) => Entry,
): Entry[] {
  const made = new Map<Design, Entry>();
  return Array.from({ length: 256 }, (_, kind) => {
    const design = designOf(kinds.at(kind));
    const entry = made.get(design) ?? make(design);
    made.set(design, entry);
    return entry;
  });
}
