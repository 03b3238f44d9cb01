import assert from "node:assert/strict";
import { test } from "node:test";
import type { Answer } from "redoubt-client";
import { Match } from "../src/engine/match/match";
import type { DefenseState } from "../src/games/defense/state";
import { defenseState, GUN, seat, snapshot, structure, welcome } from "./samples";

const SITE = { cellX: 7, cellZ: 5, y: 0 };
const ACCEPTED: Answer = {
  type: "answer",
  sequence: 1,
  tick: 10,
  accepted: true,
  tooFast: false,
  reason: "",
  structure: 7,
  durable: true,
};

function expecting(): DefenseState {
  const state = defenseState();
  state.expectBuild(1, GUN, SITE);
  return state;
}

test("differences add, change and remove structures, and a whole list replaces them", () => {
  const state = defenseState();
  state.applySnapshot(snapshot({ allStructures: true, structures: [structure(1), structure(2)] }));
  const damaged = structure(2, { health: 0.5 });
  state.applySnapshot(snapshot({ structures: [damaged, structure(3)], structuresRemoved: [1] }));
  assert.deepEqual(state.structures, [damaged, structure(3)]);
  state.applySnapshot(snapshot({ allStructures: true }));
  assert.deepEqual(state.structures, []);
});

test("an accepted build stays pending until a later snapshot, so it never blinks", () => {
  const state = expecting();
  state.applySnapshot(snapshot({ tick: 8 }));
  state.applyAnswer(ACCEPTED);
  state.applySnapshot(snapshot({ tick: 10 }));
  assert.ok(state.taken(SITE));
  state.applySnapshot(snapshot({ tick: 12, structures: [structure(7)] }));
  assert.deepEqual(state.pending, []);
  assert.ok(state.taken(SITE));
});

test("a build whose structure arrived before its answer stops being pending", () => {
  const state = expecting();
  state.applySnapshot(snapshot({ tick: 10, structures: [structure(7)] }));
  state.applyAnswer(ACCEPTED);
  assert.deepEqual(state.pending, []);
});

test("a refusal withdraws its own build and no other", () => {
  const state = expecting();
  state.expectBuild(2, GUN, { ...SITE, cellX: 8 });
  state.applyAnswer({ ...ACCEPTED, accepted: false });
  assert.deepEqual(
    state.pending.map(({ sequence }) => sequence),
    [2],
  );
});

test("a structure takes its own floor of a cell only", () => {
  assert.ok(!expecting().taken({ ...SITE, y: 6 }));
});

test("a player seated before their first score stands at zero", () => {
  const state = defenseState();
  const seats = [seat(0), seat(1)];
  state.applySnapshot(snapshot({ scores: [{ credits: 9, kills: 4 }] }));
  assert.deepEqual(
    seats.map(({ player }) => state.scoreOf(player)),
    [
      { credits: 9, kills: 4 },
      { credits: 0, kills: 0 },
    ],
  );
});

test("when the tick goes back, only a build that still waits for its answer stays pending", () => {
  const state = expecting();
  state.expectBuild(2, GUN, { ...SITE, cellX: 8 });
  state.applySnapshot(snapshot({ tick: 8 }));
  state.applyAnswer(ACCEPTED);
  state.applySnapshot(snapshot({ tick: 2, allStructures: true }));
  assert.deepEqual(
    state.pending.map(({ sequence }) => sequence),
    [2],
  );
});

test("a server that stops saving is noticed, but not one that never saved", () => {
  const match = new Match(welcome());
  const unsavedAfter = (durable: boolean, accepted = true) => {
    match.applyAnswer({ ...ACCEPTED, accepted, durable });
    return match.unsaved;
  };
  assert.deepEqual(
    [unsavedAfter(false), unsavedAfter(true, false), unsavedAfter(false), unsavedAfter(true)],
    [false, false, false, false],
  );
  assert.deepEqual(
    [unsavedAfter(false), unsavedAfter(true, false), unsavedAfter(true)],
    [true, true, false],
  );
});
