import assert from "node:assert/strict";
import { test } from "node:test";
import { NONE, Phase } from "redoubt-client";
import type { DefenseSnapshot, DefenseSurvey } from "redoubt-client/defense";
import {
  changeRefusal,
  checkPlan,
  sellRefusal,
  upgradeRefusal,
} from "../src/games/defense/input/refusals";
import type { DefenseState } from "../src/games/defense/state";
import {
  defenseState,
  fieldMap,
  GUN,
  NO_PAYLOAD,
  rules,
  snapshot,
  structure,
  WALL,
} from "./samples";

const KINDS = rules().structures;
const site = (cellX: number, cellZ = 5) => ({ cellX, cellZ, y: 0 });

function stateWith(credits: number, changes: Partial<DefenseSnapshot> = {}): DefenseState {
  const noBuild = [{ min: { x: 0, y: 0, z: 100 }, max: { x: 20, y: 0, z: 120 } }];
  const state = defenseState({ map: { ...fieldMap(), noBuild } });
  const latest = snapshot({ scores: [{ credits, kills: 0 }], ...changes });
  state.match.latest = latest;
  state.applySnapshot(latest);
  return state;
}

function reasonAt(state: DefenseState, cellX: number, cellZ?: number): string {
  return checkPlan(state, KINDS[GUN], [site(cellX, cellZ)], null).reason;
}

test("each kind of forbidden cell has its own reason, before the server has been asked", () => {
  const state = stateWith(60, { structures: [structure(3)] });
  assert.match(reasonAt(state, 33, 33), /base/);
  assert.match(reasonAt(state, 58, 32), /enemies come in/);
  assert.match(reasonAt(state, 9, 50), /no building/);
  assert.match(reasonAt(state, 3), /already there/);
  const neighbours = [reasonAt(state, 34, 32), reasonAt(state, 57, 32), reasonAt(state, 10, 50)];
  assert.deepEqual(neighbours, ["", "", ""]);
});

test("a line is paid for in order, and a cell that the server refuses costs nothing", () => {
  const plan = [1, 2, 3, 4].map((cellX) => site(cellX));
  const accepted = [true, false, true, true];
  const survey: DefenseSurvey = {
    type: "survey",
    sequence: 1,
    accepted,
    reason: "Steep.",
    routes: [],
    ...NO_PAYLOAD,
  };
  assert.deepEqual(checkPlan(stateWith(14), KINDS[WALL], plan, null), {
    refused: [false, false, true, true],
    reason: "Not enough credits.",
  });
  assert.deepEqual(checkPlan(stateWith(14), KINDS[WALL], plan, survey), {
    refused: [false, true, false, true],
    reason: "Steep.",
  });
});

test("a build that is on its way counts against the credits once", () => {
  const state = stateWith(100);
  state.expectBuild(1, GUN, site(1));
  assert.match(reasonAt(state, 2), /credits/);
  const answer = { accepted: true, reason: "", structure: 9, tooFast: false, durable: true };
  state.applyAnswer({ type: "answer", sequence: 1, tick: 4, ...answer });
  assert.match(reasonAt(state, 2), /credits/);
  state.applySnapshot(snapshot({ tick: 4, scores: [{ credits: 60, kills: 0 }] }));
  assert.equal(reasonAt(state, 2), "");
});

test("every move is refused in a pause, and after the end", () => {
  const paused = stateWith(100);
  paused.match.roster = { ...paused.match.roster, paused: true };
  for (const [state, reason] of [
    [paused, /paused/],
    [stateWith(100, { phase: Phase.Lost }), /over/],
  ] as const) {
    assert.match(reasonAt(state, 1), reason);
    assert.match(sellRefusal(state, structure(3)), reason);
    assert.match(upgradeRefusal(state, structure(3), KINDS[GUN]), reason);
  }
});

test("an overdue wave stops only a sale, and too few credits only an upgrade", () => {
  const refusals = (state: DefenseState) =>
    [sellRefusal, upgradeRefusal, changeRefusal].map(
      (refusal) => refusal(state, structure(3), KINDS[GUN]) !== "",
    );
  assert.deepEqual(refusals(stateWith(60, { waveOverdue: true })), [true, false, false]);
  assert.deepEqual(refusals(stateWith(59)), [false, true, false]);
});

test("another player's structure is closed, and one whose builder has left is open", () => {
  assert.match(sellRefusal(stateWith(0), structure(3, { owner: 1 })), /owner/);
  assert.equal(sellRefusal(stateWith(0), structure(3, { owner: NONE })), "");
});
