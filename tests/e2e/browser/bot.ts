// A participant without a page, for tests that need several and have no use for their screens.
import { setTimeout as sleep } from "node:timers/promises";
import type { Action, Answer, Client, MessageOf, ServerMessage } from "redoubt-client";
import { join } from "redoubt-client/node";

const TIMEOUT_MS = 90_000;

export interface Identity {
  readonly name: string;
  /** What a proxy would report. The server must trust 127.0.0.1 as one. */
  readonly address?: string;
  readonly ticket?: string;
  readonly spectator?: boolean;
}

function withTimeout<Value>(promise: Promise<Value>, wanted: string): Promise<Value> {
  const late = sleep(TIMEOUT_MS, null, { ref: false }).then(() => {
    throw new Error(`The bot got no ${wanted}.`);
  });
  return Promise.race([promise, late]);
}

export class Bot {
  private constructor(
    private readonly client: Client,
    private readonly received: readonly ServerMessage[],
  ) {}

  static async join(
    serverUrl: string,
    matchId: string,
    { address, ...identity }: Identity,
  ): Promise<Bot> {
    const received: ServerMessage[] = [];
    const client = await join(serverUrl, {
      ...identity,
      matchId,
      headers: address ? { "X-Forwarded-For": address } : {},
      onMessage: (message) => received.push(message),
    });
    return new Bot(client, received);
  }

  /** Since the match began, as of the last snapshot. */
  get elapsedTicks(): number {
    return this.client.snapshot.elapsedTicks;
  }

  /** The first such message, whether it has come already or is yet to. */
  async receives<Type extends ServerMessage["type"]>(
    type: Type,
    wanted: (message: MessageOf<Type>) => boolean = () => true,
  ): Promise<MessageOf<Type>> {
    const ofType = (message: ServerMessage): message is MessageOf<Type> => message.type === type;
    return (
      this.received.filter(ofType).find(wanted) ?? withTimeout(this.client.next(type, wanted), type)
    );
  }

  /** Throws if the server refuses it. */
  async command(action: Action): Promise<Answer> {
    const answer = await withTimeout(this.client.command(action), "answer");
    if (!answer.accepted) throw new Error(`The command was refused: ${answer.reason}`);
    return answer;
  }

  leave(): void {
    this.client.close();
  }
}
