// The browser's copy of the enemies, bodies and events in view, fed with Snapshot.regions.

import type { Bodies, Density, Enemies, GameEvent, MapShape } from "./types";

/** Sample this far behind the newest snapshot, so that 5 Hz regions have a tick on either side. */
export const INTERPOLATION_TICKS = 6;

export declare class Replica {
  /** Frames that were malformed or failed their checksum. */
  desyncs: number;
  constructor(map: MapShape);
  /** Call it for every Snapshot, in order; `regions` is null or empty when none were sent. */
  apply(tick: number, regions: Uint8Array | null): void;
  /** The enemies on foot at a fractional tick. Allocates only when the horde outgrows it. */
  enemiesAt(tick: number): Enemies;
  bodiesAt(tick: number): Bodies;
  density(): Density;
  /** Hands over, once each and oldest first, the events up to that tick. */
  takeEvents(tick: number, visit: (event: GameEvent) => void): void;
}
