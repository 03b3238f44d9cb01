// A TCP relay between two loopback ports, which makes the way to a test's server a poor one.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Link } from "../../../client/web/test/link";

const LOOPBACK = "127.0.0.1";

export interface Relay {
  readonly url: string;
  /**
   * Keeps all that clients send from the server until `during` has ended. They still hear it, so
   * they do not give up on the link, however long that takes.
   */
  stall(during: () => Promise<void>): Promise<void>;
  /** Breaks every connection, and loses what was on its way. */
  cut(): void;
  stop(): void;
}

export async function startRelay(serverUrl: string): Promise<Relay> {
  const sockets: Socket[] = [];
  const nowS = () => performance.now() / 1000;
  let stalled: Promise<unknown> = Promise.resolve();

  function forward(from: Socket, to: Socket, gate?: () => Promise<unknown>): void {
    const link = new Link(sockets.push(from));
    let queue = Promise.resolve();
    const later = (deliver: () => void) => {
      const arrivalS = link.arrivalS(nowS());
      queue = queue.then(async () => {
        if (arrivalS > nowS()) await sleep((arrivalS - nowS()) * 1000);
        await gate?.();
        if (to.writable) deliver();
      });
    };
    from.setNoDelay();
    from.on("data", (bytes) => {
      later(() => to.write(bytes));
    });
    from.on("close", () => {
      later(() => to.end());
    });
    from.on("error", () => from.destroy());
  }

  function cut(): void {
    for (const socket of sockets) socket.destroy();
  }

  const listener = createServer((near) => {
    const far = connect(Number(new URL(serverUrl).port), LOOPBACK);
    forward(near, far, () => stalled);
    forward(far, near);
  }).listen(0, LOOPBACK);
  await once(listener, "listening");

  return {
    url: `http://${LOOPBACK}:${(listener.address() as AddressInfo).port}/`,
    stall(during) {
      const done = during();
      stalled = Promise.allSettled([done]);
      return done;
    },
    cut,
    stop() {
      listener.close();
      cut();
    },
  };
}
