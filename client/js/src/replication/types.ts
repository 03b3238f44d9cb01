// What the renderer reads from a Replica. Positions are in metres, and y points up.

/** What the decoder needs of the Welcome's MapInfo. */
export interface MapShape {
  readonly sizeX: number;
  readonly sizeZ: number;
  /** Gives soldiers their height on a map without a mesh, where the server sends none. */
  readonly heightAt: (x: number, z: number) => number;
}

/** A later server may send other roles. */
export const Role = {
  vehicle: 0,
  wreck: 1,
  crate: 2,
  ball: 3,
  shell: 4,
  thrownSoldier: 5,
} as const;

/** A later server may send other kinds. */
export const EventKind = {
  shot: 0,
  launch: 1,
  blast: 2,
  death: 3,
  arrival: 4,
  demolition: 5,
} as const;

/** The first `count` rows of each column hold. The next sample overwrites or replaces them. */
export interface Enemies {
  readonly count: number;
  readonly id: Uint32Array;
  readonly kind: Uint8Array;
  /** A share of the whole, from 0 to 1. */
  readonly health: Float32Array;
  /** Radians about y: the enemy faces (sin, 0, cos), so 0 is +z. */
  readonly heading: Float32Array;
  /** x, y, z of each one's feet. */
  readonly position: Float32Array;
}

/** The first `count` rows of each column hold. The next sample overwrites or replaces them. */
export interface Bodies {
  readonly count: number;
  readonly id: Uint32Array;
  readonly role: Uint8Array;
  /** Of enemy; for a shell, of the structure that fired it. */
  readonly kind: Uint8Array;
  readonly health: Float32Array;
  /** x, y, z of each one's centre. */
  readonly position: Float32Array;
  /** x, y, z, w of each one's unit quaternion. */
  readonly rotation: Float32Array;
}

export const DENSITY_CELL_M = 8;

/** The occupied squares of regions whose enemies are not sent one by one. */
export interface Density {
  /** Changes whenever the rest may have. */
  readonly revision: number;
  readonly count: number;
  /** x, z of each square's centre. */
  readonly centre: Float32Array;
  /** How many enemies stand in it. */
  readonly enemies: Float32Array;
}

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface GameEvent {
  readonly tick: number;
  /** One of EventKind. */
  readonly kind: number;
  readonly source: number;
  /** Equals `to` for a kind that has one place. */
  readonly from: Point;
  readonly to: Point;
  readonly radius: number;
}
