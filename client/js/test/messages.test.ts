import { ByteBuffer } from "flatbuffers";
import assert from "node:assert/strict";
import { test } from "node:test";
import * as wire from "../generated/messages_generated";
import { ClientMessage } from "../generated/redoubt/wire/client-message";
import { decode } from "../src";
import { defenseAction } from "../src/defense";
import { readRules } from "../src/defense/decode";
import { encodeCommand, encodePreview } from "../src/encode";
import { emptyTable, frame } from "./fake_network";

test("a build carries its sequence number, cell and floor", () => {
  const bytes = encodeCommand(
    41,
    defenseAction({
      type: "build",
      kind: 2,
      site: { cellX: 3, cellZ: 700, y: -6.5 },
    }),
  );
  const message = ClientMessage.getRootAsClientMessage(new ByteBuffer(bytes));
  const command = message.body(new wire.Command()) as wire.Command;
  const build = command.action(new wire.Build()) as wire.Build;
  assert.deepEqual(
    [command.sequence(), build.kind(), build.cellX(), build.cellZ(), build.y()],
    [41, 2, 3, 700, -6.5],
  );
});

test("a refusal that only a later server knows is still a refusal, with its reason", () => {
  const unknown: number = wire.Refusal.TooFast + 50;
  const bytes = frame(wire.ServerBody.Answer, (builder) =>
    wire.Answer.createAnswer(builder, 7, 30, unknown, builder.createString("Нет."), 0, true),
  );
  assert.deepEqual(decode(bytes), {
    type: "answer",
    sequence: 7,
    tick: 30,
    accepted: false,
    tooFast: false,
    reason: "Нет.",
    structure: 0,
    durable: true,
  });
});

test("a kind of message that only a later server knows is skipped", () => {
  assert.equal(decode(frame(200, emptyTable)), null);
});

test("a welcome without a map is an error that says so", () => {
  assert.throws(() => decode(frame(wire.ServerBody.Welcome, emptyTable)), /has no map/);
});

test("a game's command and preview carry its bytes", () => {
  const data = Uint8Array.of(1, 2, 250);
  const read = (bytes: Uint8Array) => ClientMessage.getRootAsClientMessage(new ByteBuffer(bytes));
  const command = read(encodeCommand(3, { type: "game", data })).body(
    new wire.Command(),
  ) as wire.Command;
  const preview = read(encodePreview(4, data)).body(new wire.Preview()) as wire.Preview;
  assert.equal(command.actionType(), wire.Action.GameCommand);
  assert.deepEqual((command.action(new wire.GameCommand()) as wire.GameCommand).dataArray(), data);
  assert.deepEqual([preview.sequence(), preview.dataArray(), preview.build()], [4, data, null]);
});

test("a welcome that names no game is tower defense's, and another game's has no rules", () => {
  const welcomeTo = (game: string) => {
    const message = decode(
      frame(wire.ServerBody.Welcome, (builder) => {
        const [name, map] = [builder.createString(game), emptyTable(builder)];
        wire.Welcome.startWelcome(builder);
        wire.Welcome.addMap(builder, map);
        if (game !== "") wire.Welcome.addGame(builder, name);
        return wire.Welcome.endWelcome(builder);
      }),
    );
    assert.equal(message?.type, "welcome");
    return message;
  };
  assert.deepEqual([welcomeTo("").game, welcomeTo("rally").game], ["defense", "rally"]);
  assert.throws(() => readRules(welcomeTo("rally")), /has no rules/);
});
