import assert from "node:assert/strict";
import { test } from "node:test";
import type { Answer } from "redoubt-client";
import { Match } from "../src/engine/match/match";
import { GUN, seat, snapshot, structure, welcome } from "./samples";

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

function expecting(): Match {
  const match = new Match(welcome());
  match.expectBuild(1, GUN, SITE);
  return match;
}

test("differences add, change and remove structures, and a whole list replaces them", () => {
  const match = new Match(welcome());
  match.applySnapshot(snapshot({ allStructures: true, structures: [structure(1), structure(2)] }));
  const damaged = structure(2, { health: 0.5 });
  match.applySnapshot(snapshot({ structures: [damaged, structure(3)], structuresRemoved: [1] }));
  assert.deepEqual(match.structures, [damaged, structure(3)]);
  match.applySnapshot(snapshot({ allStructures: true }));
  assert.deepEqual(match.structures, []);
});

test("an accepted build stays pending until a later snapshot, so it never blinks", () => {
  const match = expecting();
  match.applySnapshot(snapshot({ tick: 8 }));
  match.applyAnswer(ACCEPTED);
  match.applySnapshot(snapshot({ tick: 10 }));
  assert.ok(match.taken(SITE));
  match.applySnapshot(snapshot({ tick: 12, structures: [structure(7)] }));
  assert.deepEqual(match.pending, []);
  assert.ok(match.taken(SITE));
});

test("a build whose structure arrived before its answer stops being pending", () => {
  const match = expecting();
  match.applySnapshot(snapshot({ tick: 10, structures: [structure(7)] }));
  match.applyAnswer(ACCEPTED);
  assert.deepEqual(match.pending, []);
});

test("a refusal withdraws its own build and no other", () => {
  const match = expecting();
  match.expectBuild(2, GUN, { ...SITE, cellX: 8 });
  match.applyAnswer({ ...ACCEPTED, accepted: false });
  assert.deepEqual(
    match.pending.map(({ sequence }) => sequence),
    [2],
  );
});

test("a structure takes its own floor of a cell only", () => {
  assert.ok(!expecting().taken({ ...SITE, y: 6 }));
});

test("a player seated before their first score stands at zero", () => {
  const match = new Match(welcome());
  const seats = [seat(0), seat(1)];
  match.roster = { ...match.roster, seats };
  match.applySnapshot(snapshot({ scores: [{ credits: 9, kills: 4 }] }));
  assert.deepEqual(match.standings(), [
    { ...seats[0], credits: 9, kills: 4 },
    { ...seats[1], credits: 0, kills: 0 },
  ]);
});

test("when the tick goes back, only a build that still waits for its answer stays pending", () => {
  const match = expecting();
  match.expectBuild(2, GUN, { ...SITE, cellX: 8 });
  match.applySnapshot(snapshot({ tick: 8 }));
  match.applyAnswer(ACCEPTED);
  match.applySnapshot(snapshot({ tick: 2, allStructures: true }));
  assert.deepEqual(
    match.pending.map(({ sequence }) => sequence),
    [2],
  );
});

test("a server that stops saving is noticed, but not one that never saved", () => {
  const match = expecting();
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
