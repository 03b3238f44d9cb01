// Writes the messages that a client sends.
import { Builder, type Offset } from "flatbuffers";
import * as wire from "../generated/messages_generated";
import { ClientMessage } from "../generated/redoubt/wire/client-message";
import type { Answer, Motion } from "./messages";
import type { Point } from "./replication/types";

const PROTOCOL_VERSION = 1;

/** Whom a command is about. The server refuses it if someone else holds that seat by then. */
export interface Target {
  readonly player: number;
  readonly participant: number;
}

export type Action =
  | { readonly type: "start" | "rematch" }
  /** A command in the game's own schema. */
  | { readonly type: "game"; readonly data: Uint8Array }
  /** Any other member of the protocol's Action union. `defenseAction` makes these. */
  | { readonly type: "table"; readonly write: (builder: Builder) => [wire.Action, Offset] }
  | { readonly type: "lock"; readonly locked: boolean }
  | { readonly type: "ready"; readonly ready: boolean }
  | { readonly type: "profile"; readonly name: string; readonly colour: number }
  | { readonly type: "chat"; readonly text: string }
  | { readonly type: "ping"; readonly at: Point }
  | ({ readonly type: "vote"; readonly motion: Motion; readonly yes: boolean } & Target);

/** A question in the game's own schema, or a function that writes the whole Preview table. */
export type Query = Uint8Array | ((builder: Builder, sequence: number) => Offset);

/** Sends a command and returns its sequence number. */
export type Send = (action: Action) => number;

/** Sends a command and resolves to its answer. It is the caller's job to show a refusal. */
export type Ask = (action: Action) => Promise<Answer>;

export interface Hello {
  /** Empty for quick play. */
  readonly matchId: string;
  /** The game for quick play. Empty means DEFAULT_GAME. */
  readonly game: string;
  readonly name: string;
  readonly colour: number;
  readonly spectator: boolean;
  /** From an earlier Welcome, or empty. */
  readonly token: string;
  readonly password: string;
  readonly ticket: string;
  readonly clientKey: string;
}

/** A rectangle of the map, in metres. */
export interface View {
  minX: number;
  minZ: number;
  maxX: number;
  maxZ: number;
}

function finish(builder: Builder, type: wire.ClientBody, body: Offset): Uint8Array<ArrayBuffer> {
  builder.finish(ClientMessage.createClientMessage(builder, type, body));
  return builder.asUint8Array().slice();
}

export function encodeHello(hello: Hello): Uint8Array<ArrayBuffer> {
  const builder = new Builder();
  const table = wire.Hello.createHello(
    builder,
    PROTOCOL_VERSION,
    PROTOCOL_VERSION,
    builder.createString(hello.matchId),
    builder.createString(hello.name),
    hello.spectator,
    hello.colour,
    builder.createString(hello.token),
    builder.createString(hello.password),
    builder.createString(hello.ticket),
    builder.createString(hello.clientKey),
    builder.createString(hello.game),
  );
  return finish(builder, wire.ClientBody.Hello, table);
}

/** It also asks for the density of the regions outside the view. */
export function encodeView({ minX, minZ, maxX, maxZ }: View): Uint8Array<ArrayBuffer> {
  const builder = new Builder();
  const view = wire.View.createView(builder, minX, minZ, maxX, maxZ, true);
  return finish(builder, wire.ClientBody.View, view);
}

export function encodeCommand(sequence: number, action: Action): Uint8Array<ArrayBuffer> {
  const builder = new Builder();
  const command = wire.Command.createCommand(builder, sequence, ...writeAction(builder, action));
  return finish(builder, wire.ClientBody.Command, command);
}

export function encodePreview(sequence: number, query: Query): Uint8Array<ArrayBuffer> {
  const builder = new Builder();
  const table =
    typeof query === "function" ? query(builder, sequence) : writePreview(builder, sequence, query);
  return finish(builder, wire.ClientBody.Preview, table);
}

export function encodeInput(tick: number, data: Uint8Array): Uint8Array<ArrayBuffer> {
  const builder = new Builder(64);
  const input = wire.Input.createInput(builder, tick, wire.Input.createDataVector(builder, data));
  return finish(builder, wire.ClientBody.Input, input);
}

export function encodeEcho(token: number): Uint8Array<ArrayBuffer> {
  const builder = new Builder();
  return finish(builder, wire.ClientBody.Echo, wire.Echo.createEcho(builder, token));
}

export function encodeInspect(on: boolean): Uint8Array<ArrayBuffer> {
  const builder = new Builder();
  return finish(builder, wire.ClientBody.Inspect, wire.Inspect.createInspect(builder, on));
}

function writePreview(builder: Builder, sequence: number, query: Uint8Array): Offset {
  const data = wire.Preview.createDataVector(builder, query);
  wire.Preview.startPreview(builder);
  wire.Preview.addSequence(builder, sequence);
  wire.Preview.addData(builder, data);
  return wire.Preview.endPreview(builder);
}

function writePing(builder: Builder, { x, y, z }: Point): Offset {
  wire.Ping.startPing(builder);
  wire.Ping.addAt(builder, wire.Vec3.createVec3(builder, x, y, z));
  return wire.Ping.endPing(builder);
}

function writeAction(builder: Builder, action: Action): [wire.Action, Offset] {
  switch (action.type) {
    case "game": {
      const data = wire.GameCommand.createDataVector(builder, action.data);
      return [wire.Action.GameCommand, wire.GameCommand.createGameCommand(builder, data)];
    }
    case "table":
      return action.write(builder);
    case "start":
      return [wire.Action.Start, wire.Start.createStart(builder)];
    case "lock":
      return [wire.Action.Lock, wire.Lock.createLock(builder, action.locked)];
    case "ready":
      return [wire.Action.Ready, wire.Ready.createReady(builder, action.ready)];
    case "profile": {
      const name = builder.createString(action.name);
      return [wire.Action.Profile, wire.Profile.createProfile(builder, name, action.colour)];
    }
    case "chat":
      return [wire.Action.Chat, wire.Chat.createChat(builder, builder.createString(action.text))];
    case "ping":
      return [wire.Action.Ping, writePing(builder, action.at)];
    case "vote": {
      const { motion, player, yes, participant } = action;
      return [wire.Action.Vote, wire.Vote.createVote(builder, motion, player, yes, participant)];
    }
    case "rematch":
      return [wire.Action.Rematch, wire.Rematch.createRematch(builder)];
  }
}
