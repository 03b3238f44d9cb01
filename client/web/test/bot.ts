// A player without a page, for tests that need several people and have no use for their screens.
import { Builder } from "flatbuffers";
import { once } from "node:events";
import { type Action, decode, type ServerMessage } from "redoubt-client";
import { WebSocket } from "ws";
import * as wire from "../../js/generated/messages_generated";
import { ClientMessage } from "../../js/generated/redoubt/wire/client-message";
import { encodeCommand } from "../../js/src/encode";

const TIMEOUT_MS = 90_000;

type Message<Type> = Extract<ServerMessage, { type: Type }>;

export interface Identity {
  readonly name: string;
  /** What a proxy would report. The server must trust 127.0.0.1 as one. */
  readonly address?: string;
  readonly ticket?: string;
  readonly spectator?: boolean;
}

function hello(match: string, { name, ticket = "", spectator = false }: Identity): Uint8Array {
  const builder = new Builder();
  const texts = [match, name, ticket].map((text) => builder.createString(text));
  wire.Hello.startHello(builder);
  wire.Hello.addMinVersion(builder, 1);
  wire.Hello.addMaxVersion(builder, 1);
  wire.Hello.addMatchId(builder, texts[0]);
  wire.Hello.addName(builder, texts[1]);
  wire.Hello.addTicket(builder, texts[2]);
  wire.Hello.addSpectator(builder, spectator);
  const body = wire.Hello.endHello(builder);
  builder.finish(ClientMessage.createClientMessage(builder, wire.ClientBody.Hello, body));
  return builder.asUint8Array();
}

/** Its socket closes with the server. */
export class Bot {
  private readonly received: ServerMessage[] = [];
  private sequence = 0;
  /** Since the match began, as of the last snapshot. */
  elapsedTicks = 0;

  private constructor(private readonly socket: WebSocket) {
    socket.on("message", (data: Buffer) => {
      const message = decode(new Uint8Array(data));
      if (message) this.received.push(message);
      if (message?.type === "snapshot") this.elapsedTicks = message.elapsedTicks;
    });
    // A server that is killed resets its sockets.
    socket.on("error", () => undefined);
  }

  static async join(serverUrl: string, match: string, identity: Identity): Promise<Bot> {
    const headers = identity.address ? { "X-Forwarded-For": identity.address } : {};
    const socket = new WebSocket(`${serverUrl.replace("http", "ws")}ws`, { headers });
    const bot = new Bot(socket);
    await once(socket, "open");
    socket.send(hello(match, identity));
    await bot.receives("snapshot");
    return bot;
  }

  /** The first such message, whether it has come already or is yet to. */
  async receives<Type extends ServerMessage["type"]>(
    type: Type,
    wanted: (message: Message<Type>) => boolean = () => true,
  ): Promise<Message<Type>> {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const ofType = (message: ServerMessage): message is Message<Type> => message.type === type;
    for (;;) {
      const found = this.received.filter(ofType).find(wanted);
      if (found) return found;
      const goodbye = this.received.find((message) => message.type === "goodbye");
      if (goodbye) throw new Error(`The bot got no ${type}, but ${JSON.stringify(goodbye)}.`);
      await once(this.socket, "message", { signal });
    }
  }

  /** Throws if the server refuses it. */
  async command(action: Action): Promise<Message<"answer">> {
    const sequence = ++this.sequence;
    this.socket.send(encodeCommand(sequence, action));
    const answer = await this.receives("answer", (one) => one.sequence === sequence);
    if (!answer.accepted) throw new Error(`${action.type} was refused: ${answer.reason}`);
    return answer;
  }

  leave(): void {
    this.socket.close();
  }
}
