// What the panels decide, apart from the page that shows it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Phase } from "redoubt-client";
import { Gait, type Structure, Weapon } from "redoubt-client/defense";
import type { Listing } from "../src/engine/net/api";
import { Terrain } from "../src/engine/render/terrain";
import { nextHint } from "../src/games/defense/hud/hints";
import { enemyIcon } from "../src/games/defense/hud/icons";
import { honoursOf, type PlayerResult } from "../src/games/defense/hud/result";
import { Builder } from "../src/games/defense/input/builder";
import { designOf } from "../src/games/defense/scene/models/towers";
import { joinableMatches, playable } from "../src/lobby/match_list";
import { defenseState, fieldMap, GUN, rules, snapshot, structure, WALL } from "./samples";

test("hints lead from a first tower through walls to Ready, whatever others have built", () => {
  const state = defenseState();
  const builder = new Builder(state, new Terrain(fieldMap()), () => 0);
  const scores = [{ credits: 100, kills: 0 }];
  const hintAfter = (built: Structure) => {
    state.applySnapshot(snapshot({ phase: Phase.Preparing, scores, structures: [built] }));
    return nextHint(state, builder);
  };
  assert.match(hintAfter(structure(1, { owner: 1 })), /Pick a tower/);
  builder.toggle(GUN);
  assert.match(nextHint(state, builder), /Place it/);
  assert.match(hintAfter(structure(2)), /Pick the wall/);
  assert.match(hintAfter(structure(3, { kind: WALL })), /press Ready/);
  state.applySnapshot(snapshot({ scores }));
  assert.equal(nextHint(state, builder), "");
});

test("an honour goes to an outright leader, and never to a player alone", () => {
  const person = { name: "", colour: 0, you: false, earned: 0, spent: 0 };
  const all: PlayerResult[] = [
    { ...person, left: true, kills: 9, built: 3, given: 0 },
    { ...person, left: false, kills: 2, built: 3, given: 50 },
  ];
  assert.deepEqual(
    all.map((standing) => honoursOf(standing, all)),
    [["Slayer"], ["Patron"]],
  );
  assert.deepEqual(honoursOf(all[0], [all[0]]), []);
});

test("the lobby lists matches with company first, locked ones last, and none that has ended", () => {
  const listing = (id: string, state: Listing["state"], players: number): Listing => ({
    id,
    state,
    players,
    seats: 8,
    map: "m",
    rules: "r",
    difficulty: "normal",
    wave: 0,
    spectators: 0,
    locked: id === "locked",
  });
  const listed = joinableMatches([
    listing("waiting", "lobby", 1),
    listing("old", "running", 2),
    listing("over", "ended", 4),
    listing("new", "paused", 1),
    listing("empty", "lobby", 0),
    listing("locked", "lobby", 3),
  ]);
  assert.deepEqual(
    listed.map(({ id }) => id),
    ["waiting", "new", "old", "empty", "locked"],
  );
});

test("a host's own model gets the icon of its weapon or gait", () => {
  const { structures, enemies } = rules();
  assert.equal(
    designOf({ ...structures[GUN], model: "constructor", weapon: Weapon.Frost }),
    "frost",
  );
  assert.equal(enemyIcon({ ...enemies[0], model: "dragon", gait: Gait.Flyer }), "flyer");
});

test("the lobby lists only the games that the page can show", () => {
  const rows = [{ game: "sprint" }, {}, { game: "defense" }];
  assert.deepEqual(playable(rows, [{ name: "defense" }]), [{}, { game: "defense" }]);
  assert.deepEqual(playable(rows, [{ name: "sprint" }]), [{ game: "sprint" }]);
});
