// What the parts of the battlefield share.
import type { Object3D } from "three";
import type { Effects } from "./effects";
import type { HealthBars } from "./health_bars";
import type { Turrets } from "./turrets";

export interface Props {
  readonly scene: Object3D;
  readonly effects: Effects;
  readonly bars: HealthBars;
  readonly turrets: Turrets;
}
