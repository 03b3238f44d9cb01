// What scripts, branches, auras and an enemy's own look change in the client.
import assert from "node:assert/strict";
import { test } from "node:test";
import { NONE, Phase } from "redoubt-client";
import { boosted, Gait, type Mode, NO_BOOST, type StructureKind } from "redoubt-client/defense";
import { Box3, type BufferGeometry } from "three";
import { Match } from "../src/engine/match/match";
import { Terrain } from "../src/engine/render/terrain";
import { MessageLimit } from "../src/engine/ui/message_limit";
import { shownChoice } from "../src/games/defense/hud/choice_panel";
import { describeUpgrade, statsOf } from "../src/games/defense/hud/descriptions";
import { summarise } from "../src/games/defense/hud/result";
import { Builder } from "../src/games/defense/input/builder";
import { aurasInPlay } from "../src/games/defense/scene/auras";
import { designOf } from "../src/games/defense/scene/models/towers";
import { vehicleOf } from "../src/games/defense/scene/models/vehicles";
import { walkerOf } from "../src/games/defense/scene/models/walkers";
import { DefenseState } from "../src/games/defense/state";
import {
  defenseState,
  fieldMap,
  GUN,
  rayDownTo,
  rules,
  snapshot,
  structure,
  WALL,
  welcome,
} from "./samples";

const NO_MODE: Mode = { objectives: [], areas: [], choices: [], ending: "", failed: false };
const [gun, wall] = rules().structures;
const totem: StructureKind = {
  ...wall,
  model: "totem",
  aura: { damage: 1.25, range: 0.9, rate: 1, radiusM: 10 },
};
const [TOTEM, SNIPER, GATLING] = [2, 3, 4];
const KINDS = [
  { ...gun, upgrades: [SNIPER, GATLING] },
  wall,
  totem,
  { ...gun, name: "sniper", level: 1, damage: 50, rangeM: 40 },
  { ...gun, name: "gatling", level: 1, reloadS: 0.1 },
];

/** A totem at x = 21, and guns 4 m and 20 m from it. */
function site() {
  const state = new DefenseState(new Match(welcome()), { ...rules(), structures: KINDS });
  const structures = [structure(10, { kind: TOTEM }), structure(12), structure(20)];
  state.applySnapshot(snapshot({ structures }));
  const sent: unknown[] = [];
  const builder = new Builder(state, new Terrain(fieldMap()), (command) => sent.push(command));
  return { state, builder, sent };
}

function boundsOf(model: BufferGeometry): Box3 {
  model.computeBoundingBox();
  return model.boundingBox ?? new Box3();
}

test("a flood of messages is cut to a burst and then one a second", () => {
  const limit = new MessageLimit();
  const admitted = (tick: number) => [1, 2, 3, 4].filter(() => limit.admits(tick)).length;
  const flood = Array.from({ length: 305 }, (_, tick) => admitted(tick));
  assert.equal(
    flood.reduce((sum, shown) => sum + shown),
    6 + 10,
  );
  assert.equal(admitted(0), 4, "after a seek back");
});

test("a player sees only their own choice, and a spectator the one that lapses first", () => {
  const choices = [
    { id: 1, player: 0, prompt: "", options: [], expiresTick: 90 },
    { id: 2, player: 1, prompt: "", options: [], expiresTick: 60 },
  ];
  const seenBy = (player: number) => {
    const state = defenseState({ player });
    state.applySnapshot(snapshot({ mode: { ...NO_MODE, choices } }));
    state.applySnapshot(snapshot({}));
    return shownChoice(state)?.id;
  };
  assert.deepEqual([0, 1, 2, NONE].map(seenBy), [1, 2, undefined, 2]);
});

test("the result gives a script's ending, and calls its error no defeat", () => {
  const resultOf = (mode: Partial<Mode>) => {
    const state = defenseState();
    const last = snapshot({ phase: Phase.Lost, mode: { ...NO_MODE, ...mode } });
    state.applySnapshot(last);
    const { outcome, story, detail } = summarise(state, last);
    assert.doesNotMatch(story, /fallen/);
    return [outcome, detail];
  };
  assert.deepEqual(resultOf({}), ["Defeat", ""]);
  assert.deepEqual(resultOf({ ending: "North fell." }), ["Defeat", "North fell."]);
  assert.deepEqual(resultOf({ ending: "a.lua:3: oops", failed: true }), [
    "This mode's script failed",
    "a.lua:3: oops",
  ]);
});

test("a boost changes a tower's figures, up to a range of 64 m", () => {
  const stats = statsOf(boosted(gun, { damage: 1.5, range: 5, rate: 2 }));
  assert.deepEqual([...stats.values()], ["15", "0.1 s", "64 m", "Ground, air"]);
  assert.deepEqual(boosted(gun, NO_BOOST), gun);
});

test("an aura, a wall that blocks fire, and a branch are described", () => {
  assert.deepEqual([...statsOf(totem).values()], ["10 m", "+25% damage, −10% range"]);
  assert.deepEqual([...statsOf({ ...wall, blocksFire: true }).keys()], ["Blocks"]);
  assert.equal(describeUpgrade(gun, KINDS[SNIPER]), "Damage 50\nRange 40 m");
});

test("an upgrade names its branch, and a branch that the kind lacks sends nothing", () => {
  const { builder, sent } = site();
  builder.confirm(rayDownTo(25, 11));
  builder.upgrade(1);
  builder.upgrade(2);
  assert.deepEqual(sent, [{ type: "upgrade", structure: 12, kind: GATLING }]);
});

test("a structure with only an aura is a beacon, and is not laid in lines as a wall is", () => {
  const { builder } = site();
  const laid = (kind: number) => {
    builder.toggle(kind);
    return builder.beginLine(rayDownTo(61, 11));
  };
  assert.deepEqual([designOf(totem), laid(TOTEM), laid(WALL)], ["beacon", false, true]);
});

test("a selection or a ghost shows its own aura, and those that reach it", () => {
  const { state, builder } = site();
  const centres = () => aurasInPlay(state, builder).map(({ at }) => at.x);
  const selecting = (x: number) => {
    builder.confirm(rayDownTo(x, 11));
    return centres();
  };
  assert.deepEqual([21, 25, 41, 61].map(selecting), [[21], [21], [], []]);
  const holding = (kind: number) => {
    builder.toggle(kind);
    builder.aim(rayDownTo(35, 11));
    return centres();
  };
  assert.deepEqual([TOTEM, GUN, WALL].map(holding), [[35], [21], []]);
});

test("an enemy's size scales every model of it, and leaves it standing on the ground", () => {
  const [plain] = rules().enemies;
  for (const size of [0.5, 3]) {
    const own = { size, colour: 0x123456 };
    const walker = walkerOf({ ...plain, ...own });
    const tank = { ...plain, gait: Gait.Vehicle };
    const vehicle = vehicleOf({ ...tank, ...own });
    assert.deepEqual([walker.colour, vehicle.colour], [0x123456, 0x123456]);
    for (const models of [
      [walkerOf(plain).model(), walker.model()],
      [walkerOf(plain).distant(), walker.distant()],
      [vehicleOf(tank).model(), vehicle.model()],
    ]) {
      const [before, after] = models.map(boundsOf);
      assert.ok(Math.abs(after.min.y - before.min.y) < 1e-3);
      assert.ok(Math.abs(after.max.y - after.min.y - size * (before.max.y - before.min.y)) < 1e-3);
    }
  }
});

test("kinds with no look of their own share one design, and so one draw call", () => {
  const [plain] = rules().enemies;
  assert.equal(walkerOf(plain), walkerOf({ ...plain, name: "veteran" }));
});
