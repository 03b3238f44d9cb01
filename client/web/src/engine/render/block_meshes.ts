// Meshes for the blocks of a map with a height grid: thin ones as ruined walls, thick ones as wooded crags.
// Neither reaches past its block by more than a hand, so what looks free to walk on is.
import type { Block } from "redoubt-client";
import { BoxGeometry, type BufferGeometry, Group, Mesh, type Object3D } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { box } from "./models/model";
import { hash, smoothNoise } from "./noise";
import type { Props } from "./props";
import type { SurfaceMaterials } from "./surface_materials";
import type { Terrain } from "./terrain";

const THICKEST_WALL_M = 3;
const FACET_M = 1.8;
const MAX_FACETS_ALONG = 24;
const STONE_M = 1;
const MAX_STONES = 64;
const TREE_MARGIN_M = 3;
const M2_PER_TREE = 28;
const MAX_TREES_PER_CRAG = 30;

export function blockMeshes(terrain: Terrain, surfaces: SurfaceMaterials, props: Props): Object3D {
  const { blocks } = terrain.map;
  const isWall = ({ min, max }: Block) => Math.min(max.x - min.x, max.z - min.z) <= THICKEST_WALL_M;
  const crags = blocks.filter((block) => !isWall(block));
  const group = new Group();
  for (const [shapes, surface] of [
    [blocks.filter(isWall).flatMap(ruinedWall), "ruin"],
    [crags.map((block) => crag(block, terrain)), "crag"],
  ] as const) {
    if (shapes.length === 0) continue;
    const mesh = new Mesh(mergeGeometries(shapes), surfaces.material(surface));
    mesh.castShadow = mesh.receiveShadow = true;
    group.add(mesh);
  }
  for (const block of crags) plantOn(block, props);
  return group;
}

function ruinedWall({ min, max }: Block): BufferGeometry[] {
  const width = max.x - min.x;
  const depth = max.z - min.z;
  const courseM = Math.min(0.7, (max.y - min.y) / 2);
  const top = max.y - courseM;
  const shapes = [box([width, top - min.y, depth], [min.x + width / 2, min.y, min.z + depth / 2])];
  const across = Math.min(MAX_STONES, Math.ceil(width / STONE_M));
  const down = Math.min(MAX_STONES, Math.ceil(depth / STONE_M));
  for (let i = 0; i < across * down; i++) {
    const x = min.x + (((i % across) + 0.5) * width) / across;
    const z = min.z + ((Math.floor(i / across) + 0.5) * depth) / down;
    const courses = Math.floor(smoothNoise(x / 3, z / 3, 5) * 2 + hash(i, min.x + min.z) * 0.8);
    if (courses > 0)
      shapes.push(box([width / across, courses * courseM, depth / down], [x, top, z]));
  }
  return shapes;
}

function crag({ min, max }: Block, terrain: Terrain): BufferGeometry {
  const width = max.x - min.x;
  const height = max.y - min.y;
  const depth = max.z - min.z;
  const facets = (sizeM: number) => Math.min(MAX_FACETS_ALONG, Math.ceil(sizeM / FACET_M));
  const shape = new BoxGeometry(width, height, depth, facets(width), facets(height), facets(depth));
  shape.translate(min.x + width / 2, min.y + height / 2, min.z + depth / 2);
  const corners = shape.getAttribute("position");
  for (let i = 0; i < corners.count; i++) {
    const [x, y, z] = [corners.getX(i), corners.getY(i), corners.getZ(i)];
    // The same for each face that shares this corner, so no seam opens.
    const rough = (seed: number) =>
      hash(Math.round(x * 8) + Math.round(y * 8) * 4099, Math.round(z * 8) + seed * 7919);
    const footM = terrain.map.ground ? Math.min(terrain.groundAt(x, z), max.y - 1) : min.y;
    const risen = Math.max(0, (y - footM) / (max.y - footM));
    const inset = (at: number, low: number, high: number, seed: number) => {
      const side = at < low + 0.01 ? 1 : at > high - 0.01 ? -1 : 0;
      return side === 0 ? (rough(seed) - 0.5) * 0.9 : side * (risen * (0.2 + rough(seed)) - 0.15);
    };
    const inlandM = Math.min(x - min.x, max.x - x, z - min.z, max.z - z);
    const crown =
      Math.min(inlandM, 2) * 0.5 * (0.4 + smoothNoise(x / 4, z / 4, 9)) + rough(3) * 0.7 - 0.7;
    corners.setXYZ(
      i,
      x + inset(x, min.x, max.x, 1),
      y + risen * crown,
      z + inset(z, min.z, max.z, 2),
    );
  }
  return shape;
}

function plantOn({ min, max }: Block, props: Props): void {
  const width = Math.max(0, max.x - min.x - 2 * TREE_MARGIN_M);
  const depth = Math.max(0, max.z - min.z - 2 * TREE_MARGIN_M);
  const count = Math.min(MAX_TREES_PER_CRAG, (width * depth) / M2_PER_TREE);
  for (let i = 0; i < count; i++) {
    const x = min.x + TREE_MARGIN_M + hash(i, min.x) * width;
    const z = min.z + TREE_MARGIN_M + hash(i + 99, min.z) * depth;
    props.addWildPlant(x, max.y + 0.3, z, 0.7);
  }
}
