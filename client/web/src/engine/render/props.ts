// The scenery that stands on and round a map: one batch for each model, filled once.
import type { Prop } from "redoubt-client";
import { Color, MathUtils, type Object3D, Vector3 } from "three";
import { Batch } from "./batch";
import type { Effects } from "./effects";
import { SCENERY } from "./models/scenery";
import { hash } from "./noise";
import type { Theme } from "./themes";

const MAX_FLAMES = 64;

export class Props {
  private readonly batches = new Map<string, Batch>();
  private readonly flames: Vector3[] = [];
  private count = 0;

  constructor(
    private readonly parent: Object3D,
    private readonly theme: Theme,
  ) {}

  /** Skips a model that it does not know. */
  add({ model, at, turnDegrees, scale }: Prop): void {
    const scenery = SCENERY.get(model);
    if (!scenery) return;
    const batch = this.batches.get(model) ?? new Batch(this.parent, scenery.model(this.theme));
    this.batches.set(model, batch);
    const [dark, light] = scenery.paint(this.theme);
    batch
      .stand(at.x, at.y, at.z, MathUtils.degToRad(turnDegrees), scale)
      .paint(new Color(dark).lerp(new Color(light), hash(this.count++, 3) ** 2));
    if (scenery.flameM !== undefined && this.flames.length < MAX_FLAMES) {
      this.flames.push(new Vector3(at.x, at.y + scenery.flameM * scale, at.z));
    }
  }

  /** Adds something that grows wild in this theme, or nothing in a barren spot. */
  addWildPlant(x: number, y: number, z: number, scale: number): void {
    const { wild, wildShare } = this.theme;
    const i = this.count++;
    if (hash(i, 7) >= wildShare) return;
    const model = wild[Math.floor(hash(i, 4) * wild.length)];
    const size = scale * (0.7 + hash(i, 6) * 0.7);
    this.add({ model, at: { x, y, z }, turnDegrees: hash(i, 5) * 360, scale: size });
  }

  finish(): void {
    for (const batch of this.batches.values()) batch.flush();
  }

  draw(effects: Effects): void {
    for (const flame of this.flames) effects.flicker(flame);
  }
}
