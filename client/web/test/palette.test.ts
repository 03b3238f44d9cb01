import assert from "node:assert/strict";
import { test } from "node:test";
import { Color, Matrix3, Vector3 } from "three";
import { Match } from "../src/engine/match/match";
import { COLOUR_NAMES, ownerColour, playerColour } from "../src/engine/render/palette";
import { COMMON_COLOURS } from "../src/engine/settings";
import { ENEMY } from "../src/games/defense/scene/palette";
import { seat, welcome } from "./samples";

// What each kind of dichromat sees, as matrices on linear RGB.
const SIGHTS = {
  typical: new Matrix3(),
  protanopia: new Matrix3(0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052),
  deuteranopia: new Matrix3(0.367, 0.861, -0.228, 0.28, 0.673, 0.047, -0.012, 0.043, 0.969),
  tritanopia: new Matrix3(1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304),
};
const TO_XYZ = new Matrix3(0.434, 0.376, 0.19, 0.213, 0.715, 0.072, 0.018, 0.109, 0.873);

function cielab(colour: number, sight: Matrix3): Vector3 {
  const seen = new Vector3().setFromColor(new Color(colour)).applyMatrix3(sight).clampScalar(0, 1);
  const [x, y, z] = seen.applyMatrix3(TO_XYZ).toArray().map(Math.cbrt);
  return new Vector3(116 * y - 16, 500 * (x - y), 200 * (y - z));
}

test("the players' colours and the enemy's stay apart with each colour blindness", () => {
  const colours = [
    ...COLOUR_NAMES.slice(0, COMMON_COLOURS).map((_, place) => playerColour(place)),
    ENEMY,
  ];
  const close = Object.entries(SIGHTS).flatMap(([name, sight]) =>
    colours.flatMap((a, i) =>
      colours
        .slice(0, i)
        .filter((b) => cielab(a, sight).distanceTo(cielab(b, sight)) < 15)
        .map((b) => `${a.toString(16)} and ${b.toString(16)} with ${name}`),
    ),
  );
  assert.deepEqual(close, []);
});

test("an owner has the colour that their seat chose", () => {
  const seats = [seat(1, { colour: 5 })];
  assert.equal(ownerColour({ ...new Match(welcome()).roster, seats }, 1), playerColour(5));
});
