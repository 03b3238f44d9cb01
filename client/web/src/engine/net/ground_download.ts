// Fetches the texture that the server bakes for a map's ground.
import type { GameMap, Point } from "redoubt-client";
import { ApiError, describeTexture, fetchTexturePart } from "./api";

const RETRY_AFTER_MS = [2000, 5000, 15_000, 60_000];

export interface GroundFile {
  readonly dds: Uint8Array;
  /** False if it is the map's own image. */
  readonly painted: boolean;
}

/** The hash by which the server knows that its map of this name is the same. See docs/protocol.md. */
export function shapeOf(map: GameMap): number {
  const float = new Float32Array(1);
  const bits = new Int32Array(float.buffer);
  let hash = 2166136261;
  const add = (number: number) => {
    float[0] = number + 0; // which turns -0 into 0
    hash ^= bits[0];
    hash = Math.imul((hash << 13) | (hash >>> 19), 16777619);
  };
  const addPoint = ({ x, y, z }: Point) => {
    [x, y, z].forEach(add);
  };
  [map.sizeX, map.sizeZ].forEach(add);
  map.ground?.heightsM.forEach(add);
  map.mesh?.vertices.forEach(add);
  map.blocks.flatMap(({ min, max }) => [min, max]).forEach(addPoint);
  [map.base, ...map.spawns, ...map.props.map(({ at }) => at)].forEach(addPoint);
  new TextEncoder().encode(map.theme).forEach(add);
  return hash >>> 0;
}

async function fetchOnce(game: string, map: GameMap, maxSide: number): Promise<GroundFile | null> {
  const query = { game, map: map.name, shape: shapeOf(map), side: maxSide };
  const texture = await describeTexture(query);
  if (!texture) return null;
  const dds = new Uint8Array(texture.bytes);
  // One at a time, so that on a slow link they leave room for the match's snapshots.
  for (let part = 0, at = 0; part < texture.parts; part++) {
    const bytes = await fetchTexturePart(query, texture.hash, part);
    dds.set(bytes, at);
    at += bytes.length;
  }
  return { dds, painted: texture.painted };
}

/** Null if the server does not host this map. It tries again while the server is away or busy. */
export async function fetchGround(
  game: string,
  map: GameMap,
  maxSide: number,
  pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms)),
): Promise<GroundFile | null> {
  for (const ms of RETRY_AFTER_MS) {
    try {
      return await fetchOnce(game, map, maxSide);
    } catch (error) {
      if (!(error instanceof ApiError) || [400, 401, 403].includes(error.status)) throw error;
      await pause(ms);
    }
  }
  return fetchOnce(game, map, maxSide);
}
