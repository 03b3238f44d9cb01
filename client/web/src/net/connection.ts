// One WebSocket to the server, from Hello until it closes.
import { decode } from "./decode";
import {
  type Action,
  encodeCommand,
  encodeEcho,
  encodeHello,
  encodeInspect,
  encodePreview,
  encodeView,
  type Hello,
  type View,
} from "./encode";
import type { Goodbye, ServerMessage, Site } from "./messages";

export type Ending =
  | Goodbye
  | { readonly type: "unreachable" | "dropped" }
  | { readonly type: "failed"; readonly message: string };

export interface Listener {
  onMessage(message: Exclude<ServerMessage, Goodbye>): void;
  /** Called once, last, and not after close(). */
  onEnd(ending: Ending): void;
}

export class Connection {
  private readonly socket: WebSocket;
  private readonly listening = new AbortController();
  private sequence = 0;

  constructor(
    url: string,
    hello: Hello,
    private readonly listener: Listener,
  ) {
    const options = { signal: this.listening.signal };
    let opened = false;
    const onOpen = () => {
      opened = true;
      this.send(encodeHello(hello));
    };
    const onClose = () => {
      this.end({ type: opened ? "dropped" : "unreachable" });
    };
    this.socket = new WebSocket(url);
    this.socket.binaryType = "arraybuffer";
    this.socket.addEventListener("open", onOpen, options);
    this.socket.addEventListener("message", this.receive, options);
    this.socket.addEventListener("close", onClose, options);
  }

  /** Returns the sequence number that the Answer will carry. */
  command(action: Action): number {
    this.send(encodeCommand(++this.sequence, action));
    return this.sequence;
  }

  /** Returns the sequence number that the Survey will carry. */
  preview(kind: number, site: Site): number {
    this.send(encodePreview(++this.sequence, kind, site));
    return this.sequence;
  }

  echo(token: number): void {
    this.send(encodeEcho(token));
  }

  inspect(on: boolean): void {
    this.send(encodeInspect(on));
  }

  view(view: View): void {
    this.send(encodeView(view));
  }

  /** Leaves the match. */
  close(): void {
    this.listening.abort();
    this.socket.close();
  }

  private send(bytes: Uint8Array<ArrayBuffer>): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(bytes);
  }

  private readonly receive = (event: MessageEvent<ArrayBuffer>): void => {
    try {
      const message = decode(new Uint8Array(event.data));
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
