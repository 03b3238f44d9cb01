// A connection to one match. It reconnects when its socket ends, and resends unanswered commands.
import {
  type Action,
  encodeCommand,
  encodeEcho,
  encodeInput,
  encodeInspect,
  encodePreview,
  encodeView,
  type Hello,
  type Query,
  type View,
} from "./encode";
import {
  Farewell,
  type Goodbye,
  NONE,
  type Roster,
  type ServerMessage,
  type Welcome,
} from "./messages";
import { type Disconnect, MonitoredSocket } from "./monitored_socket";
import type { Network } from "./network";
import { Timeouts } from "./timeouts";

/** They are all sent at once on a reconnect, which must fit the server's burst of 300. */
export const MAX_WAITING_COMMANDS = 250;
const FIRST_DELAY_MS = 250;
const FAST_RETRY_MS = 1000;
const FAST_RETRIES = 120;
const SLOW_RETRY_MS = 5000;

const TRANSIENT = new Set([
  Farewell.ShuttingDown,
  Farewell.Recovering,
  Farewell.TooSlow,
  Farewell.TimedOut,
]);
/** These are transient too on a reconnect, since the client's own dead socket may fill the server. */
const AT_CAPACITY = new Set([Farewell.TooMany, Farewell.ServerFull]);

/** The sending half of a connection. */
export interface Uplink {
  /** Returns the sequence number that the Answer will carry. */
  command(action: Action): number;
  /** Returns the sequence number that the Survey will carry. */
  preview(query: Query): number;
  /** The controls from that tick on. It gets no answer, and is dropped while the link is down. */
  input(tick: number, data: Uint8Array): void;
  echo(token: number): void;
  inspect(on: boolean): void;
  view(view: View): void;
}

export interface Listener {
  /** Each reconnect begins with another Welcome, which may name another seat. */
  onMessage(message: Exclude<ServerMessage, Goodbye>): void;
  /** A socket has ended, and another will be tried. */
  onInterruption(disconnect: Disconnect): void;
  /** The server does not know the token. The next Welcome is a newcomer's. */
  onSeatLost(): void;
  /** Called once, last, and not after close(). */
  onEnd(disconnect: Disconnect): void;
}

/** The longest wait after so many failures in a row. */
function retryDelayMs(failures: number): number {
  if (failures === 0) return 0;
  if (failures > FAST_RETRIES) return SLOW_RETRY_MS;
  return Math.min(FAST_RETRY_MS, FIRST_DELAY_MS * 2 ** (failures - 1));
}

export class Connection implements Uplink {
  private socket: MonitoredSocket | null = null;
  private cancelRetry: (() => void) | null = null;
  private failures = 0;
  private readonly timeouts = new Timeouts();
  private returning: boolean;
  private player = NONE;
  private sequence = 0;
  private previews = 0;
  /** By sequence number, oldest first. */
  private readonly unanswered = new Map<number, Uint8Array<ArrayBuffer>>();
  /** The numbers of a spectator's commands that have been sent, and have no answer yet. */
  private readonly sentOnce = new Set<number>();
  /** The latest of each message whose effect the server forgets with the socket. */
  private readonly sticky = new Map<"view" | "inspect", Uint8Array<ArrayBuffer>>();

  constructor(
    private readonly network: Network,
    private hello: Hello,
    private readonly listener: Listener,
  ) {
    this.returning = hello.token !== "";
    this.connect();
  }

  command(action: Action): number {
    const sequence = ++this.sequence;
    if (this.socket?.state !== "joined" && this.unanswered.size >= MAX_WAITING_COMMANDS) {
      this.refuse(sequence, "Too many commands are waiting for the connection.");
      return sequence;
    }
    const bytes = encodeCommand(sequence, action);
    // Only a seat remembers its numbers. Without one, a command that is repeated would count twice.
    if (!this.send(bytes) || this.hello.token !== "") this.unanswered.set(sequence, bytes);
    else this.sentOnce.add(sequence);
    return sequence;
  }

  preview(query: Query): number {
    this.send(encodePreview(++this.previews, query));
    return this.previews;
  }

  input(tick: number, data: Uint8Array): void {
    this.send(encodeInput(tick, data));
  }

  echo(token: number): void {
    this.send(encodeEcho(token));
  }

  inspect(on: boolean): void {
    this.sendSticky("inspect", encodeInspect(on));
  }

  view(view: View): void {
    this.sendSticky("view", encodeView(view));
  }

  /** Call it when the network may have come back. It does nothing to a socket that is open. */
  retryNow(): void {
    if (!this.cancelRetry && this.socket?.state !== "opening") return;
    this.failures = 0;
    this.connect();
  }

  /** Leaves the match. */
  close(): void {
    this.socket?.close();
    this.cancelRetry?.();
    this.socket = this.cancelRetry = null;
  }

  private readonly connect = (): void => {
    this.close();
    this.socket = new MonitoredSocket(this.network, this.timeouts, {
      hello: () => this.hello,
      onMessage: (message) => {
        if (message.type === "welcome") this.resume(message);
        if (message.type === "roster") this.keepProfile(message);
        if (message.type === "answer") {
          this.unanswered.delete(message.sequence);
          this.sentOnce.delete(message.sequence);
        }
        this.listener.onMessage(message);
      },
      onEnd: this.handleDisconnect,
    });
  };

  private resume({ matchId, player, token, lastSequence }: Welcome): void {
    if (this.player !== NONE && player !== this.player) {
      this.refuseAll(this.unanswered, "Your seat was given up while you were away.");
    }
    this.returning = true;
    this.player = player;
    this.hello = { ...this.hello, matchId, token };
    this.sequence = Math.max(this.sequence, lastSequence);
    for (const bytes of [...this.sticky.values(), ...this.unanswered.values()]) this.send(bytes);
    if (token !== "") return;
    for (const sequence of this.unanswered.keys()) this.sentOnce.add(sequence);
    this.unanswered.clear();
  }

  /** So that a reconnect does not undo a change of name or colour. */
  private keepProfile({ seats }: Roster): void {
    const seat = seats.find(({ player }) => player === this.player);
    if (seat) this.hello = { ...this.hello, name: seat.name, colour: seat.colour };
  }

  private readonly handleDisconnect = (disconnect: Disconnect): void => {
    if (this.socket) this.timeouts.learnFrom(this.socket, disconnect);
    if (this.socket?.stable) this.failures = 0;
    this.socket = null;
    this.refuseAll(this.sentOnce, "The connection was lost, so that may not have arrived.");
    const reason = disconnect.type === "goodbye" ? disconnect.reason : null;
    if (reason === Farewell.BadToken && this.hello.token !== "") {
      this.hello = { ...this.hello, token: "" };
      this.unanswered.clear();
      this.connect();
      this.listener.onSeatLost();
    } else if (disconnect.type === "failed" || (reason !== null && !this.isTransient(reason))) {
      this.listener.onEnd(disconnect);
    } else {
      // The jitter keeps a whole server's players from returning in the same instant.
      const delayMs = retryDelayMs(this.failures++) * (1 - this.network.random() / 2);
      // A silence has been a wait already.
      this.cancelRetry = this.network.after(
        disconnect.type === "silent" ? 0 : delayMs,
        this.connect,
      );
      this.listener.onInterruption(disconnect);
    }
  };

  private isTransient(reason: Farewell): boolean {
    return TRANSIENT.has(reason) || (AT_CAPACITY.has(reason) && this.returning);
  }

  /** Makes up a refusal. It is delivered later, so that the caller has the sequence number by then. */
  private refuse(sequence: number, reason: string): void {
    this.network.after(0, () => {
      const verdict = { accepted: false, tooFast: false, reason, structure: 0, durable: true };
      this.listener.onMessage({ type: "answer", sequence, tick: 0, ...verdict });
    });
  }

  private refuseAll(commands: Set<number> | Map<number, unknown>, reason: string): void {
    for (const sequence of commands.keys()) this.refuse(sequence, reason);
    commands.clear();
  }

  private sendSticky(topic: "view" | "inspect", bytes: Uint8Array<ArrayBuffer>): void {
    this.sticky.set(topic, bytes);
    this.send(bytes);
  }

  /** Returns whether there was a socket to take it. */
  private send(bytes: Uint8Array<ArrayBuffer>): boolean {
    if (this.socket?.state !== "joined") return false;
    this.socket.send(bytes);
    return true;
  }
}
