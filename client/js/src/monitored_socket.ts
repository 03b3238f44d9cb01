// One socket, from Hello until it closes or falls silent.
import { decode } from "./decode";
import { encodeEcho, encodeHello, type Hello } from "./encode";
import type { Goodbye, ServerMessage } from "./messages";
import type { Network, Socket } from "./network";

// Silence is counted in firings of a timer, not by the clock. A page that is busy, hidden or asleep
// gets fewer of them, and so cannot take its own absence for the server's.
const BEAT_MS = 250;
/** A paused match sends nothing unless it is asked. */
const ECHO_BEATS = 3;
const SILENT_BEATS = 12;
/** A Welcome holds the whole map, and a socket shows nothing of a message until it is all there. */
const WELCOME_BEATS = 60;
const PROVEN_BEATS = 20;

export type Ending =
  | Goodbye
  | { readonly type: "dropped" | "silent" }
  | { readonly type: "failed" | "refused"; readonly message: string };

export interface LineListener {
  /** Asked for once the socket is open. */
  hello(): Hello;
  onMessage(message: Exclude<ServerMessage, Goodbye>): void;
  /** Called once, last, and not after close(). */
  onEnd(ending: Ending): void;
}

export class Line {
  state: "opening" | "greeting" | "joined" = "opening";
  private readonly socket: Socket;
  private cancelBeat: () => void;
  private silentBeats = 0;
  private joinedBeats = 0;

  /** `patience` multiplies every silence that it allows. */
  constructor(
    private readonly network: Network,
    private patience: number,
    private readonly listener: LineListener,
  ) {
    this.socket = network.dial({
      onOpen: () => {
        this.state = "greeting";
        this.silentBeats = 0;
        this.send(encodeHello(listener.hello()));
      },
      onBytes: this.receive,
      onClose: (refusal) => {
        this.end(refusal ? { type: "refused", message: refusal } : { type: "dropped" });
      },
    });
    this.cancelBeat = network.after(BEAT_MS, this.beat);
  }

  /** Whether it has worked for some seconds, so that its end is no sign of a lasting fault. */
  get proven(): boolean {
    return this.joinedBeats >= PROVEN_BEATS;
  }

  send(bytes: Uint8Array<ArrayBuffer>): void {
    this.socket.send(bytes);
  }

  close(): void {
    this.cancelBeat();
    this.socket.close();
  }

  private readonly beat = (): void => {
    const allowed = this.state === "greeting" ? WELCOME_BEATS : SILENT_BEATS;
    if (++this.silentBeats > allowed * this.patience) {
      this.end({ type: "silent" });
      return;
    }
    this.cancelBeat = this.network.after(BEAT_MS, this.beat);
    if (this.state !== "joined") return;
    if (this.silentBeats === 1) this.joinedBeats++;
    if (this.proven) this.patience = 1;
    if (this.silentBeats === ECHO_BEATS) this.send(encodeEcho(this.network.nowMs() >>> 0));
  };

  private readonly receive = (bytes: Uint8Array): void => {
    this.silentBeats = 0;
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

  private end(ending: Ending): void {
    this.close();
    this.listener.onEnd(ending);
  }
}
