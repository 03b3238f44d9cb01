// Sockets and timers that a test works by hand.
import { Builder, ByteBuffer } from "flatbuffers";
import * as wire from "../generated/messages_generated";
import { ClientMessage } from "../generated/redoubt/wire/client-message";
import { ServerMessage } from "../generated/redoubt/wire/server-message";
import type { Network, Socket, SocketListener } from "../src";

export function frame(type: number, write: (builder: Builder) => number): Uint8Array {
  const builder = new Builder();
  builder.finish(ServerMessage.createServerMessage(builder, type, write(builder)));
  return builder.asUint8Array();
}

export function emptyTable(builder: Builder): number {
  builder.startObject(0);
  return builder.endObject();
}

function welcomeTable(
  builder: Builder,
  token: string,
  lastSequence: number,
  player: number,
): number {
  const [id, secret] = ["m1", token].map((text) => builder.createString(text));
  const rules = emptyTable(builder);
  wire.MapInfo.startMapInfo(builder);
  wire.MapInfo.addBase(builder, wire.Vec3.createVec3(builder, 1, 2, 3));
  const map = wire.MapInfo.endMapInfo(builder);
  wire.Welcome.startWelcome(builder);
  wire.Welcome.addMatchId(builder, id);
  wire.Welcome.addPlayer(builder, player);
  wire.Welcome.addMap(builder, map);
  wire.Welcome.addRules(builder, rules);
  wire.Welcome.addToken(builder, secret);
  wire.Welcome.addLastSequence(builder, lastSequence);
  return wire.Welcome.endWelcome(builder);
}

export class FakeSocket implements Socket {
  closed = false;
  private readonly sent: ClientMessage[] = [];

  constructor(
    readonly listener: SocketListener,
    readonly openedMs: number,
  ) {}

  send(bytes: Uint8Array): void {
    this.sent.push(ClientMessage.getRootAsClientMessage(new ByteBuffer(bytes)));
  }

  close(): void {
    this.closed = true;
  }

  get kinds(): string[] {
    return this.sent.map((message) => wire.ClientBody[message.bodyType()]);
  }

  get hello(): wire.Hello {
    return this.sent[0].body(new wire.Hello()) as wire.Hello;
  }

  get sequences(): number[] {
    return this.sent
      .filter((message) => message.bodyType() === wire.ClientBody.Command)
      .map((message) => (message.body(new wire.Command()) as wire.Command).sequence());
  }

  welcome(token = "secret", lastSequence = 0, player = 0): this {
    this.listener.onOpen();
    this.say(wire.ServerBody.Welcome, (builder) =>
      welcomeTable(builder, token, lastSequence, player),
    );
    return this;
  }

  answer(sequence: number): void {
    this.say(wire.ServerBody.Answer, (builder) =>
      wire.Answer.createAnswer(builder, sequence, 1, wire.Refusal.Accepted, 0, 0, true),
    );
  }

  seat(name: string, colour: number): void {
    this.say(wire.ServerBody.Roster, (builder) => {
      const seat = wire.Seat.createSeat(
        builder,
        0,
        builder.createString(name),
        true,
        colour,
        false,
        1,
        false,
      );
      const seats = wire.Roster.createSeatsVector(builder, [seat]);
      wire.Roster.startRoster(builder);
      wire.Roster.addSeats(builder, seats);
      return wire.Roster.endRoster(builder);
    });
  }

  snapshot(tick: number, phase: wire.Phase): void {
    this.say(wire.ServerBody.Snapshot, (builder) => {
      wire.Snapshot.startSnapshot(builder);
      wire.Snapshot.addTick(builder, tick);
      wire.Snapshot.addPhase(builder, phase);
      return wire.Snapshot.endSnapshot(builder);
    });
  }

  echo(): void {
    this.say(wire.ServerBody.Echo, emptyTable);
  }

  goodbye(reason: wire.Farewell): void {
    this.say(wire.ServerBody.Goodbye, (builder) => wire.Goodbye.createGoodbye(builder, reason, 0));
  }

  private say(type: wire.ServerBody, write: (builder: Builder) => number): void {
    if (!this.closed) this.listener.onBytes(frame(type, write));
  }
}

export class FakeNetwork implements Network {
  readonly sockets: FakeSocket[] = [];
  random = (): number => 0;
  private clockMs = 0;
  private readonly timers = new Set<{ dueMs: number; act: () => void }>();

  get last(): FakeSocket {
    return this.sockets[this.sockets.length - 1];
  }

  get idle(): boolean {
    return this.timers.size === 0 && this.sockets.every(({ closed }) => closed);
  }

  connect(listener: SocketListener): Socket {
    this.sockets.push(new FakeSocket(listener, this.clockMs));
    return this.last;
  }

  after(delayMs: number, act: () => void): () => void {
    const timer = { dueMs: this.clockMs + delayMs, act };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  nowMs(): number {
    return this.clockMs;
  }

  /** Lets time pass with no timer firing, as in a page that is busy or asleep. */
  freeze(spanMs: number): void {
    this.clockMs += spanMs;
  }

  pass(spanMs: number): void {
    const endMs = this.clockMs + spanMs;
    for (;;) {
      const next = [...this.timers].sort((a, b) => a.dueMs - b.dueMs).at(0);
      if (!next || next.dueMs > endMs) break;
      this.timers.delete(next);
      this.clockMs = Math.max(this.clockMs, next.dueMs);
      next.act();
    }
    this.clockMs = endMs;
  }

  /** Ends the last socket, and waits for the next. */
  drop(): FakeSocket {
    const { last } = this;
    last.listener.onClose();
    this.pass(0);
    while (this.last === last) this.pass(1);
    return this.last;
  }
}
