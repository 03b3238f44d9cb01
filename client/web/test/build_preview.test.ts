import assert from "node:assert/strict";
import { test } from "node:test";
import type { DefenseSurvey } from "redoubt-client/defense";
import { BuildPreview, changedRoutes, detourM } from "../src/games/defense/input/build_preview";
import { GUN, NO_PAYLOAD, WALL } from "./samples";

const at = (cellX: number) => [{ cellX, cellZ: 0, y: 0 }];

function survey(sequence: number): DefenseSurvey {
  return { type: "survey", sequence, accepted: [true], reason: "", routes: [], ...NO_PAYLOAD };
}

function setUp() {
  const asked: number[] = [];
  return { asked, buildPreview: new BuildPreview((_, [{ cellX }]) => asked.push(cellX)) };
}

test("a sweep of the pointer asks a few times, and last about where it stops", () => {
  const { asked, buildPreview } = setUp();
  for (let frame = 0; frame < 60; frame++)
    buildPreview.update(GUN, at(Math.min(frame, 30)), frame / 60);
  assert.deepEqual(asked, [0, 8, 16, 24, 30]);
});

test("an answer about another cell or another kind is never shown", () => {
  const { buildPreview } = setUp();
  buildPreview.update(GUN, at(1), 0);
  buildPreview.update(GUN, at(2), 0.5);
  buildPreview.receive(survey(1));
  assert.equal(buildPreview.survey, null);
  buildPreview.receive(survey(2));
  assert.deepEqual(buildPreview.survey, survey(2));
  buildPreview.update(WALL, at(2), 0.51);
  assert.equal(buildPreview.survey, null);
});

test("a still pointer asks again, and an answer slower than that still counts", () => {
  const { asked, buildPreview } = setUp();
  for (const nowS of [0, 0.5, 1.1]) buildPreview.update(GUN, at(1), nowS);
  buildPreview.receive(survey(1));
  assert.deepEqual([asked, buildPreview.survey], [[1, 1], survey(1)]);
});

test("a line is asked about whole, and the answer is dropped when the line grows", () => {
  const lengths: number[] = [];
  const buildPreview = new BuildPreview((_, plan) => lengths.push(plan.length));
  buildPreview.update(WALL, [...at(1), ...at(2)], 0);
  buildPreview.receive(survey(1));
  buildPreview.update(WALL, [...at(1), ...at(2)], 0.2);
  assert.deepEqual(buildPreview.survey, survey(1));
  buildPreview.update(WALL, [...at(1), ...at(2), ...at(3)], 0.4);
  assert.deepEqual([lengths, buildPreview.survey], [[2, 3], null]);
});

test("nothing is asked with no site, or with nothing in hand", () => {
  const { asked, buildPreview } = setUp();
  buildPreview.update(WALL, [], 0);
  buildPreview.update(null, at(1), 5);
  assert.deepEqual(asked, []);
});

test("the detour is that of the route that changes most, either way", () => {
  const routes = (...lengthsM: number[]) => lengthsM.map((lengthM) => ({ points: [], lengthM }));
  assert.equal(detourM(routes(50, 80), routes(52, 92.2)), 12);
  assert.equal(detourM(routes(50, 80), routes(45, 81)), -5);
  assert.equal(detourM(routes(50, 80), routes(49.8, 80.3)), 0);
  assert.equal(detourM([], routes(50)), 0);
});

test("only a route that goes another way is shown as changed, even at the same length", () => {
  const via = (z: number) => ({ points: [0, z, 0].map((z, x) => ({ x, y: 0, z })), lengthM: 9 });
  assert.deepEqual(changedRoutes([via(4), via(4)], [via(4.2), via(-4)]), [via(-4)]);
  assert.deepEqual(changedRoutes([via(4)], []), []);
});
