// A connection with the match's current state and promises for answers, as a bot wants it.
import { Connection } from "./connection";
import type { Action, Hello } from "./encode";
import { gridHeightAt } from "./height_grid";
import {
  type Answer,
  Farewell,
  type GameMap,
  type Goodbye,
  type MessageOf,
  NONE,
  Phase,
  type Roster,
  type ServerMessage,
  type Snapshot,
  type Welcome,
} from "./messages";
import type { Disconnect } from "./monitored_socket";
import type { Network } from "./network";
import { present } from "./read";
import { Replica } from "./replication/replica";

export interface JoinOptions extends Partial<Hello> {
  /** Gets every message, after the client has applied it. */
  readonly onMessage?: (message: Exclude<ServerMessage, Goodbye>) => void;
}

/** The connection has ended for good, or could not be made. */
export class DisconnectError extends Error {
  constructor(readonly disconnect: Disconnect) {
    super("message" in disconnect ? disconnect.message : "The server does not answer.");
  }
}

const DEFAULT_HELLO: Hello = {
  matchId: "",
  game: "",
  name: "",
  colour: NONE,
  spectator: false,
  token: "",
  password: "",
  ticket: "",
  clientKey: "",
};

export function isOver({ phase }: Pick<Snapshot, "phase">): boolean {
  return phase === Phase.Won || phase === Phase.Lost;
}

export class Client {
  /** For `input`, `view`, `preview`, `echo` and `inspect`. */
  readonly connection: Connection;

  private current: { welcome: Welcome; replica: Replica } | null = null;
  private latestRoster: Roster | null = null;
  private latestSnapshot: Snapshot | null = null;
  private failure: Error | null = null;
  /** Each is tried after every message, and when the connection ends. */
  private readonly waiters = new Set<(message?: ServerMessage) => void>();

  private constructor(network: Network, { onMessage, ...hello }: JoinOptions) {
    // An option that is present but undefined takes its default too.
    const given = Object.entries<unknown>(hello).filter(([, value]) => value !== undefined);
    this.connection = new Connection(
      network,
      { ...DEFAULT_HELLO, ...Object.fromEntries(given) },
      {
        onMessage: (message) => {
          this.apply(message);
          onMessage?.(message);
          for (const waiter of this.waiters) waiter(message);
        },
        onInterruption: (disconnect) => {
          if (!this.current) this.end(new DisconnectError(disconnect));
        },
        onSeatLost: () => {
          const message = "The server does not know this seat's token.";
          this.end(new DisconnectError({ type: "goodbye", reason: Farewell.BadToken, message }));
        },
        onEnd: (disconnect) => {
          this.end(new DisconnectError(disconnect));
        },
      },
    );
  }

  /** Resolves at the first snapshot. It tries only once, but a client that has joined reconnects. */
  static async join(network: Network, options: JoinOptions = {}): Promise<Client> {
    const client = new Client(network, options);
    await client.next("snapshot");
    return client;
  }

  /** Of the latest socket. After a reconnect, it may name another seat. */
  get welcome(): Welcome {
    return present(this.current, "welcome").welcome;
  }

  /** The entities and events in the view, as of `snapshot`. */
  get replica(): Replica {
    return present(this.current, "welcome").replica;
  }

  get roster(): Roster | null {
    return this.latestRoster;
  }

  get snapshot(): Snapshot {
    return present(this.latestSnapshot, "snapshot");
  }

  /** A refusal resolves too: see the answer's `accepted` and `reason`. */
  command(action: Action): Promise<Answer> {
    const sequence = this.connection.command(action);
    return this.next("answer", (answer) => answer.sequence === sequence);
  }

  /** The next message of that type that passes the test. Rejects if the connection ends first. */
  next<Type extends ServerMessage["type"]>(
    type: Type,
    test: (message: MessageOf<Type>) => boolean = () => true,
  ): Promise<MessageOf<Type>> {
    return new Promise((resolve, reject) => {
      const waiter = (message?: ServerMessage) => {
        if (this.failure) reject(this.failure);
        else if (message?.type === type && test(message as MessageOf<Type>))
          resolve(message as MessageOf<Type>);
        else return;
        this.waiters.delete(waiter);
      };
      this.waiters.add(waiter);
      waiter();
    });
  }

  /** Yields the newest snapshot until the match is over. A slow loop misses those in between. */
  async *snapshots(): AsyncGenerator<Snapshot, void> {
    while (!isOver(this.snapshot)) {
      const { snapshot } = this;
      yield snapshot;
      if (this.snapshot === snapshot) await this.next("snapshot");
    }
  }

  /** Leaves the match. Whatever still waits for a message is rejected. */
  close(): void {
    this.end(new Error("The client was closed."));
  }

  private apply(message: ServerMessage): void {
    if (message.type === "welcome") {
      this.current = { welcome: message, replica: this.current?.replica ?? replicaOf(message.map) };
    } else if (message.type === "roster") {
      this.latestRoster = message;
    } else if (message.type === "snapshot") {
      this.latestSnapshot = message;
      this.replica.apply(message.tick, message.regions);
    }
  }

  private end(failure: Error): void {
    this.failure ??= failure;
    this.connection.close();
    for (const waiter of this.waiters) waiter();
  }
}

function replicaOf({ sizeX, sizeZ, ground }: GameMap): Replica {
  const heightAt = (x: number, z: number) => (ground ? gridHeightAt(ground, x, z) : 0);
  return new Replica({ sizeX, sizeZ, heightAt });
}
