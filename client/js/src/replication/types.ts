// What a client reads from a Replica. Positions are in metres, and y points up.

/** What the decoder needs of the Welcome's MapInfo. */
export interface MapShape {
  readonly sizeX: number;
  readonly sizeZ: number;
  /** Gives agents their height on a map without a mesh, where the server sends none. */
  readonly heightAt: (x: number, z: number) => number;
}

/** Upright entities, such as soldiers. The first `count` rows are valid until the next sample. */
export interface Agents {
  readonly count: number;
  readonly id: Uint32Array;
  readonly kind: Uint8Array;
  /** A share of the whole, from 0 to 1. */
  readonly health: Float32Array;
  /** Radians about y: the agent faces (sin, 0, cos), so 0 is +z. */
  readonly heading: Float32Array;
  /** x, y, z of each one's feet. */
  readonly position: Float32Array;
}

/** Rigid bodies. The first `count` rows are valid until the next sample. */
export interface Bodies {
  readonly count: number;
  readonly id: Uint32Array;
  readonly role: Uint8Array;
  /** Each game numbers its own roles and kinds. */
  readonly kind: Uint8Array;
  readonly health: Float32Array;
  /** x, y, z of each one's centre. */
  readonly position: Float32Array;
  /** x, y, z, w of each one's unit quaternion. */
  readonly rotation: Float32Array;
}

export const DENSITY_CELL_M = 8;

/** The occupied squares of regions whose agents are not sent one by one. */
export interface Density {
  /** Changes whenever the rest may have. */
  readonly revision: number;
  readonly count: number;
  /** x, z of each square's centre. */
  readonly centre: Float32Array;
  /** How many agents stand in it. */
  readonly agents: Float32Array;
  /** x, z of their rough mean velocity in metres a second. It is zero where they are few. */
  readonly velocity: Float32Array;
}

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface GameEvent {
  readonly tick: number;
  /** Each game numbers its own. */
  readonly kind: number;
  readonly source: number;
  /** Equals `to` for a kind that has one place. */
  readonly from: Point;
  readonly to: Point;
  readonly radius: number;
}
