// Bars over whatever is damaged.
import { Color, type Object3D } from "three";
import { Sprites } from "../../../engine/render/sprites";

const FRIEND = new Color(0x6fe3ff);
const FOE = new Color(0xffb347);

export class HealthBars {
  private readonly sprites: Sprites;

  constructor(parent: Object3D) {
    this.sprites = new Sprites(parent, "bar");
  }

  add(
    side: "friend" | "foe",
    health: number,
    x: number,
    y: number,
    z: number,
    widthM: number,
  ): void {
    if (health <= 0 || health >= 1) return;
    this.sprites.add(x, y, z, widthM / 2).paint(side === "friend" ? FRIEND : FOE, 1, health);
  }

  flush(): void {
    this.sprites.flush();
  }
}
