// How rally feels over a link, on an injected clock. The figures are printed as diagnostics.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Controls, NO_CONTROLS, Role } from "redoubt-client/rally";
import { hash } from "../../../../client/web/src/engine/render/noise";
import { FRAMES_PER_S, Session } from "./session";

const ALONE = "tests/games/rally/fixtures/alone.toml";
const POOR = { roundTripS: 0.15, jitterS: 0.03 };
const CLEAN = { roundTripS: 0.002, jitterS: 0.002 };

function quantile(values: readonly number[], share: number): number {
  assert.ok(values.length > 100, `only ${values.length} values`);
  return [...values].sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

/** A keyboard player who chases the nearest flag flat out, and stabs at the boost and the handbrake. */
function keys({ own, predictor: { shown }, nowS }: Session): Controls {
  const flag = own?.flags.at(0);
  if (!flag) return NO_CONTROLS;
  const [x, z] = [flag.x - shown.position.x, flag.z - shown.position.z];
  const { forward } = shown;
  const angle = Math.atan2(forward.x * z - forward.z * x, forward.x * x + forward.z * z);
  const whim = hash(Math.floor(nowS * 2), 1);
  const steer = Math.abs(angle) > 0.08 ? Math.sign(angle) : 0;
  const tooFast = Math.abs(angle) > 0.9 && shown.speedMps > 12;
  return {
    throttle: tooFast ? -1 : 1,
    steer,
    handbrake: whim > 0.9,
    boost: whim < 0.3,
    reset: false,
  };
}

for (const map of ["downs", "quarry"]) {
  test(`on ${map} over a poor link, corrections stay under half a metre`, async (t) => {
    const correctionsM: number[] = [];
    const leads: number[] = [];
    let [topMps, airborne] = [0, 0];
    for (let seed = 1; seed <= 5; seed++) {
      const session = await Session.open(t, { ...POOR, map, rules: ALONE, seed });
      for (let frame = 0; frame < 60 * FRAMES_PER_S; frame++) {
        await session.frame(keys(session));
        topMps = Math.max(topMps, session.predictor.shown.speedMps);
        if (session.racing && session.predictor.shown.wheelsDown === 0) airborne++;
      }
      correctionsM.push(...session.correctionsM);
      leads.push(...session.leads);
    }
    const [p50, p95, p99] = [0.5, 0.95, 0.99].map((share) => quantile(correctionsM, share));
    t.diagnostic(
      `corrections: p50 ${p50.toFixed(4)} m, p95 ${p95.toFixed(4)} m, p99 ${p99.toFixed(3)} m`,
    );
    assert.ok(
      topMps > 30 && airborne > 30,
      `it reached ${topMps} m/s, and flew for ${airborne} frames`,
    );
    assert.ok(p95 < 0.5);
    // The model and the server agree to rounding, unless the chassis touches or an input is late.
    assert.ok(quantile(correctionsM, 0.75) < 0.002);
    assert.ok(quantile(leads, 0.02) >= 0 && quantile(leads, 0.98) <= 3);
  });
}

test("over a poor link, the car answers a key in the next frame", async (t) => {
  const conditions = { ...POOR, map: "downs", rules: ALONE, seed: 2 };
  for (const change of [{ throttle: -1 }, { steer: 1 }, { boost: true }]) {
    const [steady, pressed] = [
      await Session.open(t, conditions),
      await Session.open(t, conditions),
    ];
    const cruise = { ...NO_CONTROLS, throttle: 1 };
    for (let frame = 0; frame < 4 * FRAMES_PER_S; frame++) {
      await Promise.all([steady.frame(cruise), pressed.frame(cruise)]);
    }
    const apartM = () =>
      steady.predictor.shown.position.distanceTo(pressed.predictor.shown.position);
    assert.equal(apartM(), 0);
    await Promise.all([steady.frame(cruise), pressed.frame({ ...cruise, ...change })]);
    assert.ok(apartM() > 1e-5, `${JSON.stringify(change)} moved it by ${apartM()} m`);
  }
});

for (const [name, link, mostS] of [
  ["clean", CLEAN, 0.12],
  ["poor", POOR, 0.22],
] as const) {
  test(`on a ${name} link, other cars move smoothly, at most ${mostS} s late`, async (t) => {
    const session = await Session.open(t, {
      ...link,
      map: "downs",
      rules: "free_for_all",
      seed: 3,
    });
    let worstS = 0;
    for (let frame = 0; frame < 20 * FRAMES_PER_S; frame++) {
      const before = session.playbackTick;
      await session.frame(keys(session));
      if (!session.racing) continue;
      worstS = Math.max(worstS, session.nowS - Session.timeOf(session.playbackTick));
      assert.ok(Math.abs(session.playbackTick - before - 0.5) < 0.05, `frame ${frame} is uneven`);
    }
    t.diagnostic(`at most ${(worstS * 1000).toFixed(0)} ms late`);
    assert.ok(worstS <= mostS);
    const { role, count } = session.replica.bodiesAt(session.playbackTick);
    assert.equal(role.subarray(0, count).filter((each: Role) => each === Role.Car).length, 10);
  });
}
