// Tufts and flowers, too small to be taken for obstacles.
import { Color, Group, type Object3D } from "three";
import { Batch } from "./batch";
import { ball, drum, Model } from "./models/model";
import { hash, smoothNoise } from "./noise";
import { FINE_DETAIL_LAYER } from "./stage";
import type { Terrain } from "./terrain";
import type { Theme } from "./themes";

/** They grow in a square of this side, at most, round the base. */
const SIDE_M = 320;
const M2_PER_TRY = 3;

export function undergrowth(terrain: Terrain, theme: Theme): Object3D {
  const { base, baseRadiusM, sizeX, sizeZ } = terrain.map;
  const blades = [0, 2, 4].map((turn) =>
    drum([0.1, 0, 0.5], [0.08, -0.05, 0], 3).rotateZ(-0.4).rotateY(turn),
  );
  const heads = [0, 2, 4].map((turn) => ball(0.08, [0.12 + turn / 12, 0.2, 0]).rotateY(turn));
  const group = new Group();
  const tufts = new Batch(group, new Model().add({ glow: 0.35 }, ...blades).finish());
  const flowers = new Batch(group, new Model().add({ glow: 0.3 }, ...heads).finish());
  const colour = new Color();
  for (let i = 0; i < SIDE_M ** 2 / M2_PER_TRY; i++) {
    const x = base.x + (hash(i, 11) - 0.5) * SIDE_M;
    const z = base.z + (hash(i, 12) - 0.5) * SIDE_M;
    const clear =
      x > 0 &&
      z > 0 &&
      x < sizeX &&
      z < sizeZ &&
      Math.hypot(x - base.x, z - base.z) > 2 * baseRadiusM;
    if (!clear || hash(i, 13) > smoothNoise(x / 7, z / 7, 3) ** 2 * theme.wildShare) continue;
    const flowering = hash(i, 14) < 0.2;
    if (flowering)
      colour.set(theme.flowers[Math.floor(smoothNoise(x / 15, z / 15, 4) * theme.flowers.length)]);
    else colour.set(theme.tufts).multiplyScalar(0.7 + hash(i, 16) * 0.5);
    (flowering ? flowers : tufts)
      .stand(x, terrain.groundAt(x, z), z, i, 0.7 + hash(i, 17) * 0.6)
      .paint(colour);
  }
  tufts.flush();
  flowers.flush();
  for (const mesh of group.children) {
    mesh.castShadow = false;
    mesh.layers.set(FINE_DETAIL_LAYER);
  }
  return group;
}
