// What the server sends, as plain data. See protocol/messages.fbs for the meaning of each field.
import type { Farewell, Motion, NoticeKind, Phase } from "../generated/messages_generated";
import type { Point } from "./replication/types";

export { Farewell, Motion, NoticeKind, Phase } from "../generated/messages_generated";

/** Means no seat, colour or kind. It is a spectator's `player`. */
export const NONE = 255;

/** The game of a match, replay or request that names none. */
export const DEFAULT_GAME = "defense";

/** The part of a message that only its game can read. */
export interface GamePayload {
  /** In the game's own schema. Empty in tower defense. */
  readonly data: Uint8Array;
  /** The whole message, from which `redoubt-client/defense` reads tower defense's fields. */
  readonly bytes: Uint8Array;
}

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

export interface Welcome extends GamePayload {
  readonly type: "welcome";
  readonly game: string;
  readonly matchId: string;
  readonly player: number;
  readonly ticksPerSecond: number;
  readonly ticksPerSnapshot: number;
  readonly inviteUrl: string;
  readonly map: GameMap;
  readonly seats: number;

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
  /** In tower defense, the id of what a build made. */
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
  /** The id of the participant who holds it. */
  readonly participant: number;
  readonly nameFixed: boolean;
}

export interface Participant {
  readonly id: number;
  readonly name: string;
  readonly colour: number;
  readonly left: boolean;
  /** The game's statistics, by name and in its order. Empty until the match is over. */
  readonly stats: ReadonlyMap<string, number>;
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

export interface Survey extends GamePayload {
  readonly type: "survey";
  /** That of the Preview, or 0 if the server sent this unasked. */
  readonly sequence: number;
  /** Why the preview was refused, or "". */
  readonly reason: string;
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

export interface Snapshot extends GamePayload {
  readonly type: "snapshot";
  readonly tick: number;
  readonly phase: Phase;
  readonly elapsedTicks: number;
  /** Frames of the region streams, for a Replica. */
  readonly regions: Uint8Array | null;
}

/** What only this seat is told, in a game that takes input. */
export interface SeatState {
  readonly type: "seatState";
  readonly tick: number;
  /** In the game's own schema. */
  readonly data: Uint8Array;
  /** The latest inputs' least lead: that one came so many ticks early. Null if none came. */
  readonly timing: { readonly tick: number; readonly lead: number } | null;
}

export interface Goodbye {
  readonly type: "goodbye";
  readonly reason: Farewell;
  readonly message: string;
}

export type ServerMessage =
  Welcome | Answer | Roster | Snapshot | Goodbye | Notice | Survey | Diagnostics | Echo | SeatState;

/** Every message but the first and the last of a connection. */
export type MatchMessage = Exclude<ServerMessage, Welcome | Goodbye>;

export type MessageOf<Type extends ServerMessage["type"]> = Extract<ServerMessage, { type: Type }>;
