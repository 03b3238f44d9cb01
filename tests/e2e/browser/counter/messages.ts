// What a server of "counter" would send. None of it has a field of tower defense.
import { Builder, type Offset } from "flatbuffers";
import * as wire from "../../../../client/js/generated/messages_generated";
import { ServerMessage } from "../../../../client/js/generated/redoubt/wire/server-message";

export const TARGET = 2;

function frame(type: wire.ServerBody, write: (builder: Builder) => Offset): Buffer {
  const builder = new Builder();
  builder.finish(ServerMessage.createServerMessage(builder, type, write(builder)));
  return Buffer.from(builder.asUint8Array());
}

function flatMap(builder: Builder): Offset {
  const name = builder.createString("flat");
  const heights = wire.HeightGrid.createHeightsMVector(builder, new Array<number>(33 * 33).fill(0));
  const ground = wire.HeightGrid.createHeightGrid(builder, 33, 33, 2, heights);
  wire.MapInfo.startMapInfo(builder);
  wire.MapInfo.addName(builder, name);
  wire.MapInfo.addSizeXM(builder, 64);
  wire.MapInfo.addSizeZM(builder, 64);
  wire.MapInfo.addGround(builder, ground);
  return wire.MapInfo.endMapInfo(builder);
}

export function welcome(game: string, player: number): Buffer {
  return frame(wire.ServerBody.Welcome, (builder) => {
    const [name, id, token] = [game, "m1", "secret"].map((text) => builder.createString(text));
    const [map, data] = [flatMap(builder), wire.Welcome.createDataVector(builder, [TARGET])];
    wire.Welcome.startWelcome(builder);
    wire.Welcome.addGame(builder, name);
    wire.Welcome.addMatchId(builder, id);
    wire.Welcome.addToken(builder, token);
    wire.Welcome.addPlayer(builder, player);
    wire.Welcome.addTicksPerSecond(builder, 30);
    wire.Welcome.addMap(builder, map);
    wire.Welcome.addData(builder, data);
    return wire.Welcome.endWelcome(builder);
  });
}

/** Ada alone. With `clicks`, it is the result. */
export function roster({ paused = false, clicks = 0 } = {}): Buffer {
  return frame(wire.ServerBody.Roster, (builder) => {
    const name = builder.createString("Ada");
    const stat = wire.Stat.createStat(
      builder,
      builder.createString("total_clicks"),
      BigInt(clicks),
    );
    const stats = wire.Participant.createStatsVector(builder, clicks > 0 ? [stat] : []);
    wire.Participant.startParticipant(builder);
    wire.Participant.addId(builder, 1);
    wire.Participant.addName(builder, name);
    wire.Participant.addStats(builder, stats);
    const participants = wire.Roster.createParticipantsVector(builder, [
      wire.Participant.endParticipant(builder),
    ]);
    const seats = wire.Roster.createSeatsVector(builder, [
      wire.Seat.createSeat(builder, 0, name, true, 0, false, 1, false),
    ]);
    wire.Roster.startRoster(builder);
    wire.Roster.addSeats(builder, seats);
    wire.Roster.addParticipants(builder, participants);
    wire.Roster.addPaused(builder, paused);
    return wire.Roster.endRoster(builder);
  });
}

export function snapshot(tick: number, phase: wire.Phase, count: number): Buffer {
  return frame(wire.ServerBody.Snapshot, (builder) => {
    const data = wire.Snapshot.createDataVector(builder, [count]);
    wire.Snapshot.startSnapshot(builder);
    wire.Snapshot.addTick(builder, tick);
    wire.Snapshot.addElapsedTicks(builder, tick);
    wire.Snapshot.addPhase(builder, phase);
    wire.Snapshot.addData(builder, data);
    return wire.Snapshot.endSnapshot(builder);
  });
}

/** With a reason, it is a refusal. */
export function answer(sequence: number, reason = ""): Buffer {
  const refusal = reason === "" ? wire.Refusal.Accepted : wire.Refusal.NotAllowed;
  return frame(wire.ServerBody.Answer, (builder) =>
    wire.Answer.createAnswer(builder, sequence, 0, refusal, builder.createString(reason), 0, true),
  );
}

export function notice(kind: wire.NoticeKind, text: string): Buffer {
  return frame(wire.ServerBody.Notice, (builder) => {
    const line = builder.createString(text);
    wire.Notice.startNotice(builder);
    wire.Notice.addKind(builder, kind);
    wire.Notice.addText(builder, line);
    return wire.Notice.endNotice(builder);
  });
}

export function echo(token: number): Buffer {
  return frame(wire.ServerBody.Echo, (builder) => wire.Echo.createEcho(builder, token));
}

/** Each message follows its length, and both are padded to 8 bytes. */
export function reel(messages: readonly Buffer[]): Buffer {
  return Buffer.concat(
    messages.map((message) => {
      const record = Buffer.alloc(8 + Math.ceil(message.length / 8) * 8);
      record.writeUInt32LE(message.length);
      message.copy(record, 8);
      return record;
    }),
  );
}
