// Wooded hills round a map, so that the world does not end at its edge. Nothing happens there.
import { type Material, MathUtils, Mesh, type Object3D } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { hash, smoothNoise } from "./noise";
import { type HeightAt, patchGeometry, stations } from "./patch";
import type { Props } from "./props";
import type { Terrain } from "./terrain";

const TREE_BELT_M = 45;
const TREES_PER_M = 1.6;
const MAX_TREES = 4000;

export function outskirts(terrain: Terrain, material: Material, props: Props): Object3D {
  const { sizeX, sizeZ } = terrain.map;
  const heightAt: HeightAt = (x, z) => {
    const outsideM = Math.hypot(Math.max(0, -x, x - sizeX), Math.max(0, -z, z - sizeZ));
    const hillsM = smoothNoise(x / 60, z / 60, 1) * 20 + smoothNoise(x / 23, z / 23, 2) * 5 - 8;
    return terrain.groundAt(x, z) + MathUtils.smoothstep(outsideM, 0, 70) * hillsM;
  };
  // Cells double in width away from the map, out to where fog hides the end at any zoom.
  const outward = [0, 4, 8, 14, 20, 28, 36, 46, 58, 72, 90, 115];
  for (let m = 150; m < Math.max(sizeX, sizeZ, 72) * 16; m *= 2) outward.push(m);
  const before = outward.map((m) => -m).reverse();
  const after = (sizeM: number) => outward.map((m) => sizeM + m);
  const along = (sizeM: number) => stations(0, sizeM, Math.max(4, sizeM / 128));
  const wholeX = [...before, ...along(sizeX).slice(1, -1), ...after(sizeX)];
  const strips = [
    [wholeX, before],
    [wholeX, after(sizeZ)],
    [before, along(sizeZ)],
    [after(sizeX), along(sizeZ)],
  ];

  const hills = new Mesh(
    mergeGeometries(strips.map(([xs, zs]) => patchGeometry(xs, zs, heightAt, 8))),
    material,
  );
  hills.receiveShadow = true;
  plantTrees(props, sizeX, sizeZ, heightAt);
  return hills;
}

function plantTrees(props: Props, sizeX: number, sizeZ: number, heightAt: HeightAt): void {
  const count = Math.min(MAX_TREES, 2 * (sizeX + sizeZ) * TREES_PER_M);
  for (let i = 0; i < count; i++) {
    const outsideM = 2 + hash(i, 1) ** 2 * TREE_BELT_M;
    const along = (sizeM: number) => MathUtils.lerp(-outsideM, sizeM + outsideM, hash(i, 2));
    const beyond = (sizeM: number) => (i & 1 ? -outsideM : sizeM + outsideM);
    const x = i & 2 ? along(sizeX) : beyond(sizeX);
    const z = i & 2 ? beyond(sizeZ) : along(sizeZ);
    props.addWildPlant(x, heightAt(x, z), z, 1);
  }
}
