// One socket, from Hello until it closes or falls silent.
import { decode } from "./decode";
import { encodeEcho, encodeHello, type Hello } from "./encode";
import type { Goodbye, ServerMessage } from "./messages";
import type { Network, Socket } from "./network";

// Silence is counted in firings of a timer, not by the clock. A page that is busy, hidden or asleep
// gets fewer of them, and so cannot take its own absence for the server's.
const CHECK_MS = 250;
/** A paused match sends nothing unless it is asked. */
const ECHO_CHECKS = 3;
/** About as long as a cluster takes to give up a frozen server. */
const SILENT_CHECKS = 10;
/**
 * A Welcome holds the whole map, and a socket shows nothing of a message until it is all there.
 * Before that, a server may hold the socket for 5 s while the match moves to another.
 */
const WELCOME_CHECKS = 60;
const STABLE_CHECKS = 20;
const FAST_CHECKS = 3;

export type Disconnect =
  | Goodbye
  | { readonly type: "dropped" | "silent" }
  | { readonly type: "failed" | "refused"; readonly message: string };

export interface Patience {
  /** How long the socket may take to open. */
  readonly openMs: number;
  /** Multiplies every silence that is allowed after that. */
  readonly scale: number;
}

export interface MonitoredSocketListener {
  /** Asked for once the socket is open. */
  hello(): Hello;
  onMessage(message: Exclude<ServerMessage, Goodbye>): void;
  /** Called once, last, and not after close(). */
  onEnd(disconnect: Disconnect): void;
}

export class MonitoredSocket {
  state: "opening" | "greeting" | "joined" = "opening";
  /** How long it took to open, rounded up to a check. Null until then. */
  openedAfterMs: number | null = null;
  /** Whether messages have come steadily, so that a silence is the server's and not a slow link's. */
  fast = false;
  private readonly socket: Socket;
  private cancelCheck: () => void;
  private silentChecks = 0;
  private joinedChecks = 0;
  /** In a row. */
  private busyChecks = 0;

  constructor(
    private readonly network: Network,
    private readonly patience: Patience,
    private readonly listener: MonitoredSocketListener,
  ) {
    this.socket = network.connect({
      onOpen: () => {
        this.state = "greeting";
        this.openedAfterMs = (this.silentChecks + 1) * CHECK_MS;
        this.silentChecks = 0;
        this.send(encodeHello(listener.hello()));
      },
      onBytes: this.receive,
      onClose: (refusal) => {
        this.end(refusal ? { type: "refused", message: refusal } : { type: "dropped" });
      },
    });
    this.cancelCheck = network.after(CHECK_MS, this.check);
  }

  /** Whether it has worked for some seconds, in which case the backoff starts afresh. */
  get stable(): boolean {
    return this.joinedChecks >= STABLE_CHECKS;
  }

  send(bytes: Uint8Array<ArrayBuffer>): void {
    this.socket.send(bytes);
  }

  close(): void {
    this.cancelCheck();
    this.socket.close();
  }

  private get allowedChecks(): number {
    if (this.state === "opening") return this.patience.openMs / CHECK_MS;
    const scale = this.fast ? 1 : this.patience.scale;
    return scale * (this.state === "greeting" ? WELCOME_CHECKS : SILENT_CHECKS);
  }

  private readonly check = (): void => {
    if (++this.silentChecks >= this.allowedChecks) {
      this.end({ type: "silent" });
      return;
    }
    this.cancelCheck = this.network.after(CHECK_MS, this.check);
    if (this.state !== "joined") return;
    if (this.silentChecks === 1) this.joinedChecks++;
    this.busyChecks = this.silentChecks === 1 ? this.busyChecks + 1 : 0;
    this.fast ||= this.stable || this.busyChecks >= FAST_CHECKS;
    if (this.silentChecks === ECHO_CHECKS) this.send(encodeEcho(this.network.nowMs() >>> 0));
  };

  private readonly receive = (bytes: Uint8Array): void => {
    this.silentChecks = 0;
    try {
      const message = decode(bytes);
      if (message?.type === "welcome") this.state = "joined";
      if (message?.type === "goodbye") this.end(message);
      else if (message) this.listener.onMessage(message);
    } catch (error) {
      // Each snapshot builds on the last, so there is no going on after one is lost.
      this.end({ type: "failed", message: String(error) });
      throw error;
    }
  };

  private end(disconnect: Disconnect): void {
    this.close();
    this.listener.onEnd(disconnect);
  }
}
