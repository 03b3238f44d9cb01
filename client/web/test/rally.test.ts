import assert from "node:assert/strict";
import { test } from "node:test";
import { NO_CONTROLS, quantised, writeControls } from "redoubt-client/rally";
import { ordinal } from "../src/games/rally/hud/descriptions";
import { dialPosition } from "../src/games/rally/hud/radar";
import { stickSteer } from "../src/games/rally/input/controls";

test("the radar puts what is ahead at the top, and what is far on its rim", () => {
  const at = (x: number, z: number, yaw: number) =>
    dialPosition({ x, z }, { x: 0, y: 0, z: 0 }, yaw).map((share) => Math.round(share * 100) + 0);
  assert.deepEqual(at(0, 55, 0), [0, -50]);
  assert.deepEqual(at(-55, 0, 0), [50, 0]);
  assert.deepEqual(at(900, 0, Math.PI / 2), [0, -100]);
});

test("a stick at rest steers straight, and reaches full lock", () => {
  assert.deepEqual([0.1, 1, -1].map(stickSteer), [0, 1, -1]);
});

test("controls are three bytes, and are predicted as the server will read them", () => {
  const controls = { ...NO_CONTROLS, throttle: -3, steer: 0.5, boost: true, reset: true };
  assert.deepEqual([...writeControls(controls)], [129, 64, 6]);
  assert.deepEqual(quantised(controls), { ...controls, throttle: -1, steer: 64 / 127 });
});

test("places read as ordinals", () => {
  assert.deepEqual([1, 2, 3, 11, 22, 1013].map(ordinal), [
    "1st",
    "2nd",
    "3rd",
    "11th",
    "22nd",
    "1,013th",
  ]);
});
