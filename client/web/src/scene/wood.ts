// Trees, each of its own size and green.
import { Color, type Object3D } from "three";
import { Batch } from "./batch";
import { drum, Model } from "./models/model";
import { hash } from "./noise";

export class Wood {
  private readonly trees: Batch;
  private count = 0;

  constructor(parent: Object3D) {
    const fir = new Model()
      .add({ colour: 0x5b4129 }, drum([0.35, 0.25, 3], [0, -1.5, 0], 3))
      .add({}, drum([2.1, 0, 3.6], [0, 1.1, 0], 6), drum([1.5, 0, 3.3], [0, 2.9, 0], 5));
    this.trees = new Batch(parent, fir.finish());
  }

  plant(x: number, y: number, z: number, scale: number): void {
    const i = this.count++;
    const leaves = new Color().setHSL(0.24 + hash(i, 3) * 0.14, 0.62, 0.085 + hash(i, 4) * 0.08);
    this.trees.stand(x, y, z, hash(i, 5) * 6, scale * (0.7 + hash(i, 6) * 0.7)).paint(leaves);
  }

  finish(): void {
    this.trees.flush();
  }
}
