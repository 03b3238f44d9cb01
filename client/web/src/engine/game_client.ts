// The whole boundary between the shell and a game. See docs/browser-client.md.
import type {
  Ask,
  Goodbye,
  Participant,
  Query,
  Seat,
  Send,
  ServerMessage,
  View,
} from "redoubt-client";
import type { Match } from "./match/match";
import type { Listing } from "./net/api";
import type { Stage } from "./render/stage";
import type { Sound } from "./sound/sound";

/** What `games/index.ts` registers. */
export interface GameType {
  /** The server's name for it. */
  readonly name: string;
  readonly title: string;
  /** Templates for the slots of the page. They are in place by the time of `create`. */
  readonly markup?: string;
  /** What each difficulty means. Without these, the lobby offers no choice. */
  readonly difficulties?: Readonly<Record<"easy" | "normal" | "hard", string>>;
  /** Its players may be rivals, so the lobby calls no match a victory or a defeat. */
  readonly competitive?: boolean;
  /** What the lobby says of a running match. By default, "Running". */
  describeProgress?(listing: Listing): string;
  /** Called once for each page, with the first Welcome in `context.match`. */
  create(context: GameContext): GameClient;
}

/** One game's part of a live match or a replay: its scene, camera, input and own panels. */
export interface GameClient {
  /** The match's one-line title, such as "Meadow · Classic · Hard". */
  readonly setting: string;
  /** What the players must do, for the ready panel. */
  readonly goal: string;
  /** Without it, the player list has no scores. */
  readonly scoreboard?: Scoreboard;
  /** That of its Replica. Playback stays this far behind, and more on a link with jitter. */
  readonly ticksPerUpdate?: number;
  /** Whether this client's side has won. By default, whether the match's phase is Won. */
  readonly hasWon?: boolean;
  /**
   * Gets each message after `context.match` has, and the Welcome of each reconnect. `skipped` is
   * true while a replay seeks: apply the message, but play no sound or animation for it.
   */
  receive(message: Exclude<ServerMessage, Goodbye>, skipped: boolean): void;
  draw(frame: Frame): void;
  /** Called whenever the shell updates its own panels, from the first snapshot on. */
  updateHud?(): void;
  /** Replaces parts of the default result, which lists each participant's `stats`. */
  result?(): Partial<ResultSummary>;
  /** The diagnostics panel has opened or closed. */
  inspect?(open: boolean): void;
}

/** What the shell gives a game. In a replay, whatever is sent goes nowhere. */
export interface GameContext {
  readonly match: Match;
  readonly stage: Stage;
  readonly sound: Sound;
  /** Aborted when the match stops showing. Give it to every listener for input. */
  readonly signal: AbortSignal;
  /** The shell shows a refusal. */
  readonly send: Send;
  /** The caller shows a refusal. */
  readonly ask: Ask;
  /** Sends the controls for one tick. An InputClock says when. */
  readonly input: (tick: number, data: Uint8Array) => void;
  /** Returns the sequence number that the Survey will carry. */
  readonly preview: (query: Query) => number;
  /** Sets the part of the map whose entities are sent. The shell limits the rate. */
  readonly setView: (view: View) => void;
  /** The other player who is selected in the player list. */
  readonly selectedSeat: () => Seat | undefined;
}

export interface Frame {
  /** The server's tick to show, with a fraction. */
  tick: number;
  timeS: number;
  /** Since the last frame. */
  stepS: number;
}

export interface Scoreboard {
  readonly heading: string;
  scoreOf(player: number): PlayerScore;
}

export interface PlayerScore {
  /** The highest is listed first. */
  readonly value: number;
  readonly text: string;
  /** Text for the elements that the game has put in the `player-row` slot, by class. */
  readonly fields?: Record<string, string>;
}

export interface ResultSummary {
  readonly outcome: string;
  readonly story: string;
  /** What the players must read, so it shows even where the story has no room. */
  readonly detail?: string;
  /** The match ended on an error, which is the `detail`. */
  readonly failed?: boolean;
  /** Shown after the match's time. */
  readonly totals: readonly (readonly [label: string, value: string])[];
  readonly columns: readonly string[];
  readonly rows: readonly ResultRow[];
}

export interface ResultRow extends Pick<Participant, "name" | "colour" | "left"> {
  readonly you: boolean;
  /** One for each column. */
  readonly cells: readonly string[];
  /** A line under the name. */
  readonly remark?: string;
  /** How much of the row the participant's colour fills, from 0 to 1. */
  readonly fill?: number;
}
