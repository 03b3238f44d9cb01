// Writes the messages that a client sends.
import { Builder, type Offset } from "flatbuffers";
import * as wire from "../../generated/messages_generated";
import { ClientMessage } from "../../generated/redoubt/wire/client-message";
import type { Site } from "./messages";

const PROTOCOL_VERSION = 1;

export type Action =
  | { readonly type: "start" }
  | { readonly type: "build"; readonly kind: number; readonly site: Site }
  | { readonly type: "sell"; readonly structure: number };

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

export function encodeHello(matchId: string, name: string): Uint8Array<ArrayBuffer> {
  const builder = new Builder();
  const hello = wire.Hello.createHello(
    builder,
    PROTOCOL_VERSION,
    PROTOCOL_VERSION,
    builder.createString(matchId),
    builder.createString(name),
    false,
  );
  return finish(builder, wire.ClientBody.Hello, hello);
}

export function encodeView({ minX, minZ, maxX, maxZ }: View): Uint8Array<ArrayBuffer> {
  const builder = new Builder();
  const view = wire.View.createView(builder, minX, minZ, maxX, maxZ);
  return finish(builder, wire.ClientBody.View, view);
}

export function encodeCommand(sequence: number, action: Action): Uint8Array<ArrayBuffer> {
  const builder = new Builder();
  const command = wire.Command.createCommand(builder, sequence, ...writeAction(builder, action));
  return finish(builder, wire.ClientBody.Command, command);
}

function writeAction(builder: Builder, action: Action): [wire.Action, Offset] {
  switch (action.type) {
    case "start":
      return [wire.Action.Start, wire.Start.createStart(builder)];
    case "build": {
      const { cellX, cellZ, y } = action.site;
      return [wire.Action.Build, wire.Build.createBuild(builder, action.kind, cellX, cellZ, y)];
    }
    case "sell":
      return [wire.Action.Sell, wire.Sell.createSell(builder, action.structure)];
  }
}
