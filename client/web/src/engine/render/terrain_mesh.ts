// The fixed geometry of the map, in pieces few enough to draw and small enough to cull.
import type { Block, GameMap, HeightGrid } from "redoubt-client";
import {
  BoxGeometry,
  DoubleSide,
  Group,
  InstancedMesh,
  LOD,
  type Material,
  Matrix4,
  Mesh,
  type Object3D,
} from "three";
import { blockMeshes } from "./block_meshes";
import { outskirts } from "./outskirts";
import { patchGeometry, stations } from "./patch";
import type { Props } from "./props";
import type { SurfaceMaterials } from "./surface_materials";
import type { Terrain } from "./terrain";
import type { Theme } from "./themes";
import { undergrowth } from "./undergrowth";

/** A map with more has plain boxes, and is a city if it is flat. */
const MAX_DRESSED_BLOCKS = 200;
const MAX_PIECES_ALONG = 4;
const MIN_PIECE_M = 64;
/** A level of detail keeps every so-many-th corner. */
const STRIDES = [1, 3, 9];
/** A coarser level takes over where one of its cells is this many times as far as it is wide. */
const CELLS_OF_DISTANCE = 40;

export function terrainMesh(
  terrain: Terrain,
  theme: Theme,
  surfaces: SurfaceMaterials,
  props: Props,
): Object3D {
  const { map } = terrain;
  const group = new Group();
  const urban = terrain.highestM === terrain.lowestM && map.blocks.length > MAX_DRESSED_BLOCKS;
  if (map.ground) {
    const material = surfaces.material(urban ? "paving" : "open");
    group.add(...groundPieces(terrain, map.ground, material), outskirts(terrain, material, props));
    if (!urban) group.add(undergrowth(terrain, theme));
  }
  if (terrain.meshGeometry) {
    terrain.meshGeometry.computeVertexNormals();
    const mesh = new Mesh(
      terrain.meshGeometry,
      surfaces.material(map.ground ? "masonry" : "floors"),
    );
    mesh.material.side = DoubleSide;
    mesh.castShadow = mesh.receiveShadow = true;
    group.add(mesh);
  }
  if (map.blocks.length <= MAX_DRESSED_BLOCKS) {
    group.add(blockMeshes(terrain, surfaces, props));
  } else {
    group.add(...blockPieces(map, surfaces.material(urban ? "building" : "ruin")));
  }
  for (const prop of map.props) props.add(prop);
  props.finish();
  return group;
}

function pieceSideM(map: GameMap): number {
  return Math.max(MIN_PIECE_M, Math.max(map.sizeX, map.sizeZ) / MAX_PIECES_ALONG);
}

function groundPieces(terrain: Terrain, { spacingM }: HeightGrid, material: Material): LOD[] {
  const { map } = terrain;
  const sideM = Math.ceil(pieceSideM(map) / spacingM) * spacingM;
  const steps = terrain.highestM === terrain.lowestM ? [sideM] : STRIDES.map((n) => n * spacingM);
  const xs = stations(0, map.sizeX, sideM);
  const zs = stations(0, map.sizeZ, sideM);
  const pieces = [];
  for (let row = 1; row < zs.length; row++) {
    for (let column = 1; column < xs.length; column++) {
      const piece = new LOD();
      const x = (xs[column - 1] + xs[column]) / 2;
      const z = (zs[row - 1] + zs[row]) / 2;
      piece.position.set(x, terrain.groundAt(x, z), z);
      for (const stepM of steps) {
        const across = stations(xs[column - 1], xs[column], stepM);
        const down = stations(zs[row - 1], zs[row], stepM);
        const mesh = new Mesh(patchGeometry(across, down, terrain.groundAt, stepM + 4), material);
        mesh.position.sub(piece.position);
        mesh.receiveShadow = true;
        piece.addLevel(
          mesh,
          stepM === steps[0] ? 0 : sideM * Math.SQRT1_2 + stepM * CELLS_OF_DISTANCE,
        );
      }
      pieces.push(piece);
    }
  }
  return pieces;
}

function blockPieces(map: GameMap, material: Material): InstancedMesh[] {
  const sideM = pieceSideM(map);
  const byPiece = new Map<number, Block[]>();
  for (const block of map.blocks) {
    const key =
      Math.floor(block.min.z / sideM) * MAX_PIECES_ALONG + Math.floor(block.min.x / sideM);
    const blocks = byPiece.get(key) ?? [];
    blocks.push(block);
    byPiece.set(key, blocks);
  }
  const cube = new BoxGeometry().translate(0.5, 0.5, 0.5);
  const matrix = new Matrix4();
  return [...byPiece.values()].map((blocks) => {
    const piece = new InstancedMesh(cube, material, blocks.length);
    blocks.forEach(({ min, max }, index) => {
      matrix
        .makeScale(max.x - min.x, max.y - min.y, max.z - min.z)
        .setPosition(min.x, min.y, min.z);
      piece.setMatrixAt(index, matrix);
    });
    piece.castShadow = piece.receiveShadow = true;
    return piece;
  });
}
