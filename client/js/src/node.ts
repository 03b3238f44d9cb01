// The entry point of redoubt-client/node. Node 18 has no WebSocket of its own.
import { WebSocket } from "ws";
import { Client, type JoinOptions } from "./client";
import { type Network, type Socket, type SocketListener, socketUrl, TIMERS } from "./network";

const CLOSE_TIMEOUT_MS = 1000;

export interface NodeOptions {
  /** Sent with each WebSocket handshake. */
  readonly headers?: Record<string, string>;
}

/** Joins a match on the server whose page is at `serverUrl`, or the match of an invite link. */
export async function join(
  serverUrl: string,
  { headers, ...options }: JoinOptions & NodeOptions = {},
): Promise<Client> {
  const page = new URL(serverUrl);
  if (!page.pathname.endsWith("/")) page.pathname += "/";
  const matchId = options.matchId ?? page.searchParams.get("match") ?? "";
  return Client.join(nodeNetwork(socketUrl(page.href), { headers }), { ...options, matchId });
}

export function nodeNetwork(url: string, { headers }: NodeOptions = {}): Network {
  function connect(listener: SocketListener): Socket {
    const socket = new WebSocket(url, { headers });
    let open = true;
    let refusal: string | undefined;
    socket.on("open", () => {
      listener.onOpen();
    });
    socket.on("message", (data: Buffer) => {
      // The copy starts at offset 0, which keeps the message's typed arrays aligned.
      if (open) listener.onBytes(new Uint8Array(data));
    });
    socket.on("unexpected-response", (_, { statusCode = 0 }) => {
      refusal = `The WebSocket was refused with HTTP status ${statusCode}.`;
      socket.terminate();
    });
    // Every error is followed by a close.
    socket.on("error", () => undefined);
    socket.on("close", () => {
      if (open) listener.onClose(refusal);
    });
    return {
      send(bytes) {
        if (socket.readyState === WebSocket.OPEN) socket.send(bytes);
      },
      close() {
        open = false;
        socket.close();
        // Otherwise a dead peer would keep the process alive for 30 s.
        setTimeout(() => {
          socket.terminate();
        }, CLOSE_TIMEOUT_MS).unref();
      },
    };
  }
  return { connect, ...TIMERS };
}
