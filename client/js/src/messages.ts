// What the server sends, as plain data. See protocol/messages.fbs for the meaning of each field.
import type {
  Difficulty,
  Farewell,
  Gait,
  Goal,
  Motion,
  NoticeKind,
  Phase,
  Priority,
  Targets,
  Weapon,
} from "../generated/messages_generated";
import type { Point } from "./replication/types";

export {
  Difficulty,
  Farewell,
  Gait,
  Goal,
  Motion,
  NoticeKind,
  Phase,
  Priority,
  Targets,
  Weapon,
} from "../generated/messages_generated";

/** In place of a seat, a colour or a kind: none. A spectator is this player. */
export const NONE = 255;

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

export interface Prop {
  readonly model: string;
  readonly at: Point;
  readonly turnDegrees: number;
  readonly scale: number;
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
  readonly regionM: number;
  readonly noBuild: readonly Block[];
  readonly props: readonly Prop[];
  readonly theme: string;
}

export interface EnemyKind {
  readonly name: string;
  readonly gait: Gait;
  readonly model: string;
  readonly hint: string;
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
  readonly model: string;
  readonly hint: string;
  readonly targets: Targets;
  readonly level: number;
  /** The kind that this one upgrades to. */
  readonly upgrade: number | null;
  readonly worth: number;
  readonly slow: number;
}

export interface Rules {
  readonly name: string;
  readonly goal: Goal;
  readonly difficulty: Difficulty;
  readonly refundShare: number;
  readonly enemies: readonly EnemyKind[];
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
  /** Empty for a spectator. */
  readonly token: string;
  readonly lastSequence: number;
}

export interface Answer {
  readonly type: "answer";
  readonly sequence: number;
  readonly tick: number;
  readonly accepted: boolean;
  /** It was refused only because of a rate limit, so it may be sent again later. */
  readonly tooFast: boolean;
  readonly reason: string;
  readonly structure: number;
  readonly durable: boolean;
}

export interface Seat {
  readonly player: number;
  readonly name: string;
  readonly connected: boolean;
  /** A place in the palette. */
  readonly colour: number;
  readonly ready: boolean;
  /** The id of the person who holds it. */
  readonly participant: number;
  readonly nameFixed: boolean;
}

export interface Participant {
  readonly id: number;
  readonly name: string;
  readonly colour: number;
  readonly left: boolean;
  readonly kills: number;
  /** Null until the match is over. */
  readonly figures: Figures | null;
}

export interface Ballot {
  readonly motion: Motion;
  readonly player: number;
  readonly yes: readonly number[];
  readonly no: readonly number[];
  readonly needed: number;
  readonly secondsLeft: number;
}

export interface Roster {
  readonly type: "roster";
  readonly seats: readonly Seat[];
  readonly spectators: number;
  readonly paused: boolean;
  readonly ballot: Ballot | null;
  /** Empty until someone asks for a rematch. */
  readonly rematchId: string;
  /** A seat, or NONE. */
  readonly host: number;
  readonly locked: boolean;
  readonly anyoneMayStart: boolean;
  readonly participants: readonly Participant[];
}

export interface Notice {
  readonly type: "notice";
  readonly kind: NoticeKind;
  readonly player: number;
  readonly name: string;
  readonly text: string;
  readonly at: Point | null;
  readonly earlier: boolean;
  /** Null except in the announcement of a drain. */
  readonly stopsInS: number | null;
}

export interface Route {
  readonly points: readonly Point[];
  readonly lengthM: number;
}

export interface Survey {
  readonly type: "survey";
  /** That of a Preview, or 0 for the routes as they are. */
  readonly sequence: number;
  /** For each build of the Preview. */
  readonly accepted: readonly boolean[];
  /** Why the first build that failed did so. */
  readonly reason: string;
  readonly routes: readonly Route[];
}

export interface Diagnostics {
  readonly type: "diagnostics";
  readonly tickMs: number;
  readonly stages: readonly { readonly name: string; readonly ms: number }[];
  /** x, y and z of both ends of each polygon edge. */
  readonly navmesh: Float32Array;
}

export interface Echo {
  readonly type: "echo";
  readonly token: number;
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
  /** A seat, or NONE if its builder has left. */
  readonly owner: number;
  /** A share of the whole, from 0 to 1. */
  readonly health: number;
  readonly priority: Priority;
  /** What selling it would pay now. */
  readonly refund: number;
}

export interface Score {
  readonly credits: number;
  readonly kills: number;
}

export interface Figures {
  readonly earned: number;
  readonly spent: number;
  readonly given: number;
  readonly built: number;
}

export interface WaveGroup {
  readonly kind: number;
  readonly count: number;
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
  readonly giftable: readonly number[];
  readonly allStructures: boolean;
  readonly structures: readonly Structure[];
  readonly structuresRemoved: readonly number[];
  readonly regions: Uint8Array | null;
  readonly figures: readonly Figures[];
  readonly nextWave: readonly WaveGroup[];
  readonly nextWaveTick: number;
  /** Null while calling the next wave would be refused. */
  readonly callBonus: number | null;
  readonly bossHealth: number;
  /** Nothing can be sold while this holds. */
  readonly waveOverdue: boolean;
}

export interface Goodbye {
  readonly type: "goodbye";
  readonly reason: Farewell;
  readonly message: string;
}

export type ServerMessage =
  Welcome | Answer | Roster | Snapshot | Goodbye | Notice | Survey | Diagnostics | Echo;
