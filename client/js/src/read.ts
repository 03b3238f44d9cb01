// Helpers for reading FlatBuffers tables.
import { ByteBuffer } from "flatbuffers";
import type * as wire from "../generated/messages_generated";
import { ServerMessage } from "../generated/redoubt/wire/server-message";
import type { Point } from "./replication/types";

export function rootOf(bytes: Uint8Array): ServerMessage {
  return ServerMessage.getRootAsServerMessage(new ByteBuffer(bytes));
}

/** Points `table` at the message's body. */
export function bodyOf<Table>(message: ServerMessage, table: Table): Table {
  return present(message.body(table) as Table | null, "body");
}

export function present<T>(value: T | null, name: string): T {
  if (value === null) throw new Error(`The server's message has no ${name}.`);
  return value;
}

export function list<T>(length: number, at: (index: number) => T | null): T[] {
  return Array.from({ length }, (_, index) => present(at(index), "list item"));
}

export function point(vector: Pick<wire.Vec3, "x" | "y" | "z"> | null): Point {
  const known = present(vector, "position");
  return { x: known.x(), y: known.y(), z: known.z() };
}
