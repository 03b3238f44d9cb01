import assert from "node:assert/strict";
import { test } from "node:test";
import { NONE, Phase, type Snapshot, type Survey } from "redoubt-client";
import { Match } from "../src/engine/match/match";
import {
  changeRefusal,
  checkPlan,
  sellRefusal,
  upgradeRefusal,
} from "../src/games/defense/input/refusals";
import { fieldMap, GUN, snapshot, structure, WALL, welcome } from "./samples";

const KINDS = welcome().rules.structures;
const site = (cellX: number, cellZ = 5) => ({ cellX, cellZ, y: 0 });

function matchWith(credits: number, changes: Partial<Snapshot> = {}): Match {
  const noBuild = [{ min: { x: 0, y: 0, z: 100 }, max: { x: 20, y: 0, z: 120 } }];
  const match = new Match({ ...welcome(), map: { ...fieldMap(), noBuild } });
  match.applySnapshot(snapshot({ scores: [{ credits, kills: 0 }], ...changes }));
  return match;
}

function reasonAt(match: Match, cellX: number, cellZ?: number): string {
  return checkPlan(match, KINDS[GUN], [site(cellX, cellZ)], null).reason;
}

test("each kind of forbidden cell has its own reason, before the server has been asked", () => {
  const match = matchWith(60, { structures: [structure(3)] });
  assert.match(reasonAt(match, 33, 33), /base/);
  assert.match(reasonAt(match, 58, 32), /enemies come in/);
  assert.match(reasonAt(match, 9, 50), /no building/);
  assert.match(reasonAt(match, 3), /already there/);
  const neighbours = [reasonAt(match, 34, 32), reasonAt(match, 57, 32), reasonAt(match, 10, 50)];
  assert.deepEqual(neighbours, ["", "", ""]);
});

test("a line is paid for in order, and a cell that the server refuses costs nothing", () => {
  const plan = [1, 2, 3, 4].map((cellX) => site(cellX));
  const accepted = [true, false, true, true];
  const survey: Survey = { type: "survey", sequence: 1, accepted, reason: "Steep.", routes: [] };
  assert.deepEqual(checkPlan(matchWith(14), KINDS[WALL], plan, null), {
    refused: [false, false, true, true],
    reason: "Not enough credits.",
  });
  assert.deepEqual(checkPlan(matchWith(14), KINDS[WALL], plan, survey), {
    refused: [false, true, false, true],
    reason: "Steep.",
  });
});

test("a build that is on its way counts against the credits once", () => {
  const match = matchWith(100);
  match.expectBuild(1, GUN, site(1));
  assert.match(reasonAt(match, 2), /credits/);
  const answer = { accepted: true, reason: "", structure: 9, tooFast: false, durable: true };
  match.applyAnswer({ type: "answer", sequence: 1, tick: 4, ...answer });
  assert.match(reasonAt(match, 2), /credits/);
  match.applySnapshot(snapshot({ tick: 4, scores: [{ credits: 60, kills: 0 }] }));
  assert.equal(reasonAt(match, 2), "");
});

test("every move is refused in a pause, and after the end", () => {
  const paused = matchWith(100);
  paused.roster = { ...paused.roster, paused: true };
  for (const [match, reason] of [
    [paused, /paused/],
    [matchWith(100, { phase: Phase.Lost }), /over/],
  ] as const) {
    assert.match(reasonAt(match, 1), reason);
    assert.match(sellRefusal(match, structure(3)), reason);
    assert.match(upgradeRefusal(match, structure(3), KINDS[GUN]), reason);
  }
});

test("an overdue wave stops only a sale, and too few credits only an upgrade", () => {
  const refusals = (match: Match) =>
    [sellRefusal, upgradeRefusal, changeRefusal].map(
      (refusal) => refusal(match, structure(3), KINDS[GUN]) !== "",
    );
  assert.deepEqual(refusals(matchWith(60, { waveOverdue: true })), [true, false, false]);
  assert.deepEqual(refusals(matchWith(59)), [false, true, false]);
});

test("another player's structure is closed, and one whose builder has left is open", () => {
  assert.match(sellRefusal(matchWith(0), structure(3, { owner: 1 })), /owner/);
  assert.equal(sellRefusal(matchWith(0), structure(3, { owner: NONE })), "");
});
