// Plays the server's part in one match of "counter", by intercepting a page's requests.
import { ByteBuffer } from "flatbuffers";
import type { Page, WebSocketRoute } from "playwright-core";
import { NONE } from "redoubt-client";
import * as wire from "../../../../client/js/generated/messages_generated";
import { ClientMessage } from "../../../../client/js/generated/redoubt/wire/client-message";
import type { Catalog } from "../../../../client/web/src/engine/net/api";
import * as says from "./messages";

export class FakeServer {
  /** The `game` and `token` of each Hello. */
  readonly hellos: string[][] = [];
  /** The body of each request for a match. */
  readonly requests: Record<string, unknown>[] = [];

  private socket: WebSocketRoute | undefined;
  private readonly recorded: Buffer[] = [];
  private tick = 0;
  private phase = wire.Phase.Preparing;
  private count = 0;

  /** Call it before the page loads. The real server still sends its files and its maps. */
  async attach(page: Page): Promise<void> {
    await page.routeWebSocket(/\/ws/, (socket) => {
      this.socket = socket;
      socket.onMessage((bytes) => {
        this.receive(
          ClientMessage.getRootAsClientMessage(new ByteBuffer(new Uint8Array(bytes as Buffer))),
        );
      });
    });
    await page.route("**/api/catalog", async (route) => {
      const catalog = (await (await route.fetch()).json()) as Catalog;
      const [defense] = catalog.games;
      const games = [
        defense,
        {
          ...defense,
          name: "counter",
          description: "Press the button.",
          rules: [{ name: "pair", description: "" }],
          default_rules: "pair",
        },
      ];
      await route.fulfill({ json: { ...catalog, games } });
    });
    await page.route("**/api/matches", (route) => {
      const listing = {
        id: "m1",
        game: "counter",
        map: "flat",
        rules: "pair",
        state: "running",
        players: 1,
        seats: 8,
      };
      if (route.request().method() === "GET")
        return route.fulfill({ json: { matches: [listing] } });
      this.requests.push(route.request().postDataJSON() as Record<string, unknown>);
      return route.fulfill({ json: listing });
    });
    await page.route("**/api/replays/m1", (route) =>
      route.fulfill({ json: { start_tick: 0, last_tick: this.tick, reels: [0] } }),
    );
    await page.route("**/m1/welcome", (route) =>
      route.fulfill({ body: says.welcome("counter", NONE) }),
    );
    await page.route("**/m1/reels/0", (route) => route.fulfill({ body: says.reel(this.recorded) }));
  }

  broadcast(message: Buffer): void {
    this.recorded.push(message);
    this.socket?.send(message);
  }

  async dropSocket(): Promise<void> {
    await this.socket?.close();
  }

  private receive(message: ClientMessage): void {
    switch (message.bodyType()) {
      case wire.ClientBody.Hello: {
        const hello = message.body(new wire.Hello()) as wire.Hello;
        this.hellos.push([hello.game() ?? "", hello.token() ?? ""]);
        this.socket?.send(says.welcome("counter", 0));
        this.broadcast(says.roster());
        this.broadcast(says.snapshot(this.tick, this.phase, this.count));
        break;
      }
      case wire.ClientBody.Echo:
        this.socket?.send(says.echo((message.body(new wire.Echo()) as wire.Echo).token()));
        break;
      case wire.ClientBody.Command: {
        const command = message.body(new wire.Command()) as wire.Command;
        this.socket?.send(says.answer(command.sequence(), this.apply(command)));
        break;
      }
    }
  }

  /** Returns the reason for a refusal, or "". */
  private apply(command: wire.Command): string {
    switch (command.actionType()) {
      case wire.Action.Ready:
        this.phase = wire.Phase.Running;
        break;
      case wire.Action.Chat:
        this.broadcast(
          says.notice(
            wire.NoticeKind.Chat,
            (command.action(new wire.Chat()) as wire.Chat).text() ?? "",
          ),
        );
        return "";
      case wire.Action.Vote:
        this.broadcast(
          says.roster({
            paused: (command.action(new wire.Vote()) as wire.Vote).motion() === wire.Motion.Pause,
          }),
        );
        return "";
      case wire.Action.GameCommand:
        if (this.phase !== wire.Phase.Running) return "Wait for the start.";
        this.count += (command.action(new wire.GameCommand()) as wire.GameCommand).data(0) ?? 0;
        if (this.count >= says.TARGET) this.phase = wire.Phase.Won;
        break;
    }
    this.broadcast(says.snapshot((this.tick += 30), this.phase, this.count));
    if (this.phase === wire.Phase.Won) this.broadcast(says.roster({ clicks: this.count }));
    return "";
  }
}
