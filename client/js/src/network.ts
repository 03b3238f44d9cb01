// The sockets and timers that a Connection needs, and the browser's version of them.
import { probeHandshake } from "./handshake_probe";

export interface Socket {
  send(bytes: Uint8Array<ArrayBuffer>): void;
  /** Nothing is heard of it afterwards. */
  close(): void;
}

export interface SocketListener {
  onOpen(): void;
  onBytes(bytes: Uint8Array): void;
  /** Also when it never opened. There is a `refusal` if that was not for lack of an answer. */
  onClose(refusal?: string): void;
}

export interface Network {
  connect(listener: SocketListener): Socket;
  /** Returns what cancels it. */
  after(delayMs: number, act: () => void): () => void;
  nowMs(): number;
  /** From 0 to 1. */
  random(): number;
}

export const TIMERS: Omit<Network, "connect"> = {
  after(delayMs, act) {
    const timer = setTimeout(act, delayMs);
    return () => {
      clearTimeout(timer);
    };
  },
  nowMs: () => performance.now(),
  random: () => Math.random(),
};

/** The address of the WebSocket of the server whose page is at `page`. */
export function socketUrl(page: string): string {
  const url = new URL("ws", page);
  url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
  return url.href;
}

/** A socket that hangs has probably met a frozen server, and so could the plain request. */
const HANGS_BEFORE_PROBING = 3;

/**
 * Browsers delay each new WebSocket by more and more while they fail, by seconds in the end. So
 * after one has failed, no other is tried until a plain request says that it may open.
 */
export function browserNetwork(url: string): Network {
  let lastOpenFailed = false;
  /** Sockets that were tried since the last that opened. */
  let unopened = 0;

  function connect(listener: SocketListener): Socket {
    const listening = new AbortController();
    const { signal } = listening;
    let socket: WebSocket | undefined;
    const onOpen = () => {
      [lastOpenFailed, unopened] = [false, 0];
      listener.onOpen();
    };
    const onMessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      listener.onBytes(new Uint8Array(data));
    };
    const end = (refusal?: string) => {
      if (!signal.aborted) listener.onClose(refusal);
    };
    const onClose = () => {
      if (unopened === 0) {
        end();
        return;
      }
      lastOpenFailed = true;
      void probeHandshake(url, signal).then(({ reason }) => {
        end(reason);
      });
    };
    const open = () => {
      if (signal.aborted) return;
      unopened++;
      socket = new WebSocket(url);
      socket.binaryType = "arraybuffer";
      socket.addEventListener("open", onOpen, { signal });
      socket.addEventListener("message", onMessage, { signal });
      socket.addEventListener("close", onClose, { signal });
    };
    if (lastOpenFailed || unopened >= HANGS_BEFORE_PROBING) {
      void probeHandshake(url, signal).then(({ mayOpen, reason }) => {
        if (mayOpen) open();
        else end(reason);
      });
    } else {
      open();
    }
    return {
      send(bytes) {
        if (socket?.readyState === WebSocket.OPEN) socket.send(bytes);
      },
      close() {
        listening.abort();
        socket?.close();
      },
    };
  }

  return { connect, ...TIMERS };
}
