// What the parts of the battlefield share.
import type { Object3D } from "three";
import type { Effects } from "./effects";
import type { HealthBars } from "./health_bars";
import type { Sprites } from "./sprites";
import type { Turrets } from "./turrets";

export interface Kit {
  readonly scene: Object3D;
  readonly effects: Effects;
  readonly bars: HealthBars;
  /** Shadows and rings that lie on the ground. */
  readonly decals: Sprites;
  readonly turrets: Turrets;
}
