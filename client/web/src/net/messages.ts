// What the server sends, as plain data. See protocol/messages.fbs for the meaning of each field.
import type { Farewell, Phase, Weapon } from "../../generated/messages_generated";
import type { Point } from "../replication/types";

export { Farewell, Phase, Weapon } from "../../generated/messages_generated";

export interface HeightGrid {
  readonly columns: number;
  readonly rows: number;
  readonly spacingM: number;
  readonly heightsM: Float32Array;
}

export interface TriangleMesh {
  readonly vertices: Float32Array;
  readonly indices: Uint32Array;
}

export interface Block {
  readonly min: Point;
  readonly max: Point;
}

export interface GameMap {
  readonly name: string;
  readonly sizeX: number;
  readonly sizeZ: number;
  readonly ground: HeightGrid | null;
  readonly mesh: TriangleMesh | null;
  readonly blocks: readonly Block[];
  readonly base: Point;
  readonly baseRadiusM: number;
  readonly spawns: readonly Point[];
  readonly spawnRadiusM: number;
  readonly cellM: number;
}

export interface StructureKind {
  readonly name: string;
  readonly cost: number;
  readonly heightM: number;
  readonly weapon: Weapon;
  readonly damage: number;
  readonly rangeM: number;
  readonly minRangeM: number;
  readonly reloadS: number;
  readonly blastRadiusM: number;
}

export interface Rules {
  readonly durationS: number;
  readonly baseHealth: number;
  readonly waveStartsS: readonly number[];
  readonly structures: readonly StructureKind[];
}

export interface Welcome {
  readonly type: "welcome";
  readonly matchId: string;
  readonly player: number;
  readonly ticksPerSecond: number;
  readonly inviteUrl: string;
  readonly map: GameMap;
  readonly rules: Rules;
}

export interface Answer {
  readonly type: "answer";
  readonly sequence: number;
  readonly tick: number;
  readonly accepted: boolean;
  readonly reason: string;
  readonly structure: number;
}

export interface Seat {
  readonly player: number;
  readonly name: string;
  readonly connected: boolean;
}

export interface Roster {
  readonly type: "roster";
  readonly seats: readonly Seat[];
  readonly spectators: number;
}

/** A cell of the build grid, on the floor at height `y`. */
export interface Site {
  readonly cellX: number;
  readonly cellZ: number;
  readonly y: number;
}

export interface Structure extends Site {
  readonly id: number;
  readonly kind: number;
  readonly owner: number;
  /** A share of the whole, from 0 to 1. */
  readonly health: number;
}

export interface Score {
  readonly credits: number;
  readonly kills: number;
}

export interface Snapshot {
  readonly type: "snapshot";
  readonly tick: number;
  readonly phase: Phase;
  readonly elapsedTicks: number;
  readonly wave: number;
  readonly baseHealth: number;
  readonly enemiesAlive: number;
  readonly scores: readonly Score[];
  readonly allStructures: boolean;
  readonly structures: readonly Structure[];
  readonly structuresRemoved: readonly number[];
  readonly regions: Uint8Array | null;
}

export interface Goodbye {
  readonly type: "goodbye";
  readonly reason: Farewell;
  readonly message: string;
}

export type ServerMessage = Welcome | Answer | Roster | Snapshot | Goodbye;
