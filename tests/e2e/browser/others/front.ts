// Two loopback servers that stand between a browser and everything else.
import { once } from "node:events";
import { createServer, request, type Server } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";

export interface Listener {
  readonly port: number;
  close(): void;
}

async function listen(server: Server): Promise<Listener> {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.on("error", () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

export async function freePort(): Promise<number> {
  const listener = await listen(createServer());
  listener.close();
  return listener.port;
}

/** A proxy that passes nothing on, and reports what it was asked for. */
export function refuseAll(report: (target: string) => void): Promise<Listener> {
  const server = createServer(({ url = "" }, response) => {
    report(url);
    response.writeHead(403).end();
  });
  server.on("connect", ({ url = "" }, socket) => {
    report(url);
    socket.destroy();
  });
  return listen(server);
}

/**
 * Passes everything on to the game's server, and puts `prelude` before the page's first script.
 * WebDriver has no other way to run a script before the page's own.
 */
export function withPrelude(serverUrl: string, prelude: string): Promise<Listener> {
  const { hostname: host, port } = new URL(serverUrl);
  const server = createServer((asked, response) => {
    const { method, url: path, headers } = asked;
    const isLoader = path === "/loader.js";
    if (isLoader) delete headers["accept-encoding"];
    const onward = request({ host, port, method, path, headers }, (answer) => {
      if (isLoader) delete answer.headers["content-length"];
      response.writeHead(answer.statusCode ?? 502, answer.headers);
      if (isLoader) response.write(prelude);
      answer.pipe(response);
    });
    asked.pipe(onward.on("error", () => response.destroy()));
  });
  server.on("upgrade", ({ url = "", headers }, socket) => {
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    const onward = connect(Number(port), host).on("error", () => socket.destroy());
    onward.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    socket.pipe(onward).pipe(socket);
  });
  return listen(server);
}
