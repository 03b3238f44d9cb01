import { type Builder, ByteBuffer, type Offset } from "flatbuffers";
import assert from "node:assert/strict";
import { test } from "node:test";
import * as wire from "../generated/messages_generated";
import { ClientMessage } from "../generated/redoubt/wire/client-message";
import { decode, NONE } from "../src";
import {
  defenseAction,
  type DefenseCommand,
  ModeTracker,
  NO_BOOST,
  readRules,
  readSnapshot,
} from "../src/defense";
import { encodeCommand } from "../src/encode";
import { emptyTable, frame } from "./fake_network";

function sent<Table>(command: DefenseCommand, table: Table): Table {
  const bytes = encodeCommand(1, defenseAction(command));
  const message = ClientMessage.getRootAsClientMessage(new ByteBuffer(bytes));
  return (message.body(new wire.Command()) as wire.Command).action(table) as Table;
}

function snapshotOf(write: (builder: Builder) => Offset) {
  const message = decode(frame(wire.ServerBody.Snapshot, write));
  assert.equal(message?.type, "snapshot");
  return readSnapshot(message);
}

function withMode(builder: Builder): Offset {
  const text = (value: string) => builder.createString(value);
  const objectives = wire.Mode.createObjectivesVector(builder, [
    wire.Objective.createObjective(builder, text("Hold"), 0),
    wire.Objective.createObjective(builder, text("Wait"), -1),
  ]);
  const options = wire.Choice.createOptionsVector(builder, [
    wire.Option.createOption(builder, text("Gold"), 0),
  ]);
  const choices = wire.Mode.createChoicesVector(builder, [
    wire.Choice.createChoice(builder, 7, 2, text("Pick"), options, 90),
  ]);
  const mode = wire.Mode.createMode(builder, objectives, 0, choices, 0, false);
  wire.Snapshot.startSnapshot(builder);
  wire.Snapshot.addMode(builder, mode);
  return wire.Snapshot.endSnapshot(builder);
}

test("an upgrade names a branch only if given one, and a choice names its option", () => {
  assert.equal(sent({ type: "upgrade", structure: 9 }, new wire.Upgrade()).kind(), NONE);
  assert.equal(sent({ type: "upgrade", structure: 9, kind: 4 }, new wire.Upgrade()).kind(), 4);
  const choose = sent({ type: "choose", choice: 7, option: 2 }, new wire.Choose());
  assert.deepEqual([choose.choice(), choose.option()], [7, 2]);
});

test("the mode is kept over snapshots that lack it, and each seat has its own choice", () => {
  const mode = new ModeTracker();
  mode.apply(snapshotOf(withMode));
  mode.apply(snapshotOf(emptyTable));
  assert.deepEqual(mode.current.objectives, [
    { text: "Hold", progress: 0 },
    { text: "Wait", progress: null },
  ]);
  assert.equal(mode.choiceOf(0), undefined);
  assert.deepEqual(mode.choiceOf(2), {
    id: 7,
    player: 2,
    prompt: "Pick",
    options: [{ title: "Gold", text: "" }],
    expiresTick: 90,
  });
});

test("a structure has the boost that is sent with it, or none", () => {
  const boostOf = (boosted: boolean) =>
    snapshotOf((builder) => {
      wire.Snapshot.startStructuresVector(builder, 1);
      wire.Structure.createStructure(builder, 1, 0, 2, 3, 0, 0, 255, wire.Priority.First);
      const structures = builder.endVector();
      wire.Snapshot.startBoostsVector(builder, 1);
      wire.Boost.createBoost(builder, 2, 1.5, 0.5);
      const boosts = builder.endVector();
      wire.Snapshot.startSnapshot(builder);
      wire.Snapshot.addStructures(builder, structures);
      if (boosted) wire.Snapshot.addBoosts(builder, boosts);
      return wire.Snapshot.endSnapshot(builder);
    }).structures[0].boost;
  assert.deepEqual(boostOf(true), { damage: 2, range: 1.5, rate: 0.5 });
  assert.deepEqual(boostOf(false), NO_BOOST);
});

test("the rules in an old replay have their one upgrade, no aura, and enemies as modelled", () => {
  const welcome = decode(
    frame(wire.ServerBody.Welcome, (builder) => {
      wire.StructureKind.startStructureKind(builder);
      wire.StructureKind.addUpgrade(builder, 1);
      const kinds = [wire.StructureKind.endStructureKind(builder), emptyTable(builder)];
      const structures = wire.RulesInfo.createStructuresVector(builder, kinds);
      const enemies = wire.RulesInfo.createEnemiesVector(builder, [emptyTable(builder)]);
      wire.RulesInfo.startRulesInfo(builder);
      wire.RulesInfo.addStructures(builder, structures);
      wire.RulesInfo.addEnemies(builder, enemies);
      const [rules, map] = [wire.RulesInfo.endRulesInfo(builder), emptyTable(builder)];
      wire.Welcome.startWelcome(builder);
      wire.Welcome.addMap(builder, map);
      wire.Welcome.addRules(builder, rules);
      return wire.Welcome.endWelcome(builder);
    }),
  );
  assert.equal(welcome?.type, "welcome");
  const { structures, enemies } = readRules(welcome);
  assert.deepEqual(
    structures.map(({ upgrades }) => upgrades),
    [[1], []],
  );
  assert.deepEqual([structures[0].aura, enemies[0].size, enemies[0].colour], [null, 1, null]);
});
