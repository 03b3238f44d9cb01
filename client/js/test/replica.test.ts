import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { INTERPOLATION_TICKS, Replica } from "../src";
import { DEPTH, History } from "../src/replication/history";
import { headingOf, wrapped } from "../src/replication/pose";
import { Sampler } from "../src/replication/sampler";

/** Bytes from the server's encoder, and the numbers of each line that says what went into them. */
interface Snapshot {
  tick: number;
  bytes: Uint8Array;
  lines: Record<string, number[][]>;
}

function readFixture(): Snapshot[] {
  const snapshots: Snapshot[] = [];
  const text = readFileSync("tests/replication/fixtures/regions_v1.txt", "utf8");
  for (const [noun, ...words] of text
    .trim()
    .split("\n")
    .map((line) => line.trim().split(" "))) {
    if (noun === "snapshot") {
      const bytes = Uint8Array.from(Buffer.from(words[1], "hex"));
      const lines = { enemy: [], counted: [], body: [], event: [] };
      snapshots.push({ tick: Number(words[0]), bytes, lines });
    } else {
      snapshots[snapshots.length - 1].lines[noun].push(words.map(Number));
    }
  }
  return snapshots;
}

const snapshots = readFixture();
const RESTART_TICK = 36;

function replicaAt(
  lastTick: number,
  heightAt: (x: number, z: number) => number = () => 0,
): Replica {
  const replica = new Replica({ sizeX: 64, sizeZ: 64, heightAt });
  for (const { tick, bytes } of snapshots) if (tick <= lastTick) replica.apply(tick, bytes);
  return replica;
}

function assertNear(actual: ArrayLike<number>, expected: number[], within: number, what: string) {
  const miss = Math.hypot(...expected.map((value, i) => actual[i] - value));
  assert.ok(miss <= within, `${what}: ${Array.from(actual).join()} is not ${expected.join()}`);
}

function rowOf(columns: { count: number; id: Uint32Array }, id: number): number {
  const row = columns.id.subarray(0, columns.count).indexOf(id);
  assert.ok(row >= 0, `${id} is missing`);
  return row;
}

test("every entity shows once, in its place, across regions, rates and a restart", () => {
  assert.equal(snapshots.length, 19);
  for (const { tick, lines } of snapshots) {
    const replica = replicaAt(tick + INTERPOLATION_TICKS);
    const enemies = replica.agentsAt(tick);
    const bodies = replica.bodiesAt(tick);
    assert.equal(replica.desyncs, 0);
    assert.deepEqual([enemies.count, bodies.count], [lines.enemy.length, lines.body.length]);
    for (const [columns, truth] of [
      [enemies, lines.enemy],
      [bodies, lines.body],
    ] as const) {
      for (const [id, kind, health, x, y, z] of truth) {
        const row = rowOf(columns, id);
        const what = `${id} at tick ${tick}`;
        assert.equal(columns.kind[row], kind, what);
        assertNear([columns.health[row]], [health], 1 / 255, what);
        assertNear(columns.position.subarray(row * 3, row * 3 + 3), [x, y, z], 0.03, what);
      }
    }
    for (const line of lines.body) {
      const row = rowOf(bodies, line[0]);
      const [role, ...turn] = line.slice(6);
      const dot = turn.reduce((sum, part, i) => sum + part * bodies.rotation[row * 4 + i], 0);
      assert.equal(bodies.role[row], role);
      assertNear([Math.abs(dot)], [1], 0.002, `the rotation of ${line[0]}`);
    }
  }
});

test("soldiers glide between snapshots, facing the way they walk", () => {
  for (let tick = 6; tick < 36; tick += 0.25) {
    const enemies = replicaAt(tick + INTERPOLATION_TICKS).agentsAt(tick);
    const east = rowOf(enemies, 10);
    const west = rowOf(enemies, 21);
    assertNear([enemies.position[east * 3]], [30.5 + tick * 0.11], 0.02, `10 at ${tick}`);
    assertNear([enemies.position[west * 3]], [34.4 - tick * 0.11], 0.02, `21 at ${tick}`);
    assertNear([enemies.heading[east]], [Math.PI / 2], 0.15, `10 at ${tick}`);
    assertNear([enemies.heading[west]], [Math.atan2(-0.11, 0.05)], 0.15, `21 at ${tick}`);
  }
});

test("a heading is within a tenth of a degree, all the way round", () => {
  for (let degrees = -180; degrees <= 180; degrees += 0.5) {
    const angle = (degrees * Math.PI) / 180;
    const miss = wrapped(headingOf(3 * Math.sin(angle), 3 * Math.cos(angle)) - angle);
    assert.ok(Math.abs(miss) < Math.PI / 1800, `at ${degrees} degrees`);
  }
});

test("a snapshot that is taken in over several frames shows the same as one taken in at once", () => {
  const [gradual, prompt] = [replicaAt(0), replicaAt(0)];
  const shown = (replica: Replica, tick: number) =>
    [replica.agentsAt(tick), replica.bodiesAt(tick)].map(({ count, id, position }) => [
      id.slice(0, count),
      position.slice(0, count * 3),
    ]);
  for (const { tick, bytes } of snapshots) {
    for (const replica of [gradual, prompt]) replica.apply(tick, bytes);
    prompt.agentsAt(tick);
    for (let time = tick - INTERPOLATION_TICKS; time < tick - 4; time += 0.5) {
      assert.deepEqual(shown(gradual, time), shown(prompt, time), `at ${time}, after ${tick}`);
      gradual.workAhead();
    }
  }
});

test("a soldier that was last heard of long ago is shown only between its two places", () => {
  const history = new History();
  const sampler = new Sampler(false);
  const slot = history.acquire(1);
  for (const now of [0, DEPTH, 3 * DEPTH + 1]) {
    const before = history.now;
    history.now = now;
    history.record(slot, 255, Float32Array.of(now, 0, 0));
    for (let time = now - DEPTH; time <= now; time++) {
      const [x] = sampler.at(history, time).position;
      assert.ok(x >= before && x <= now, `${x} at ${time}`);
    }
    assert.equal(sampler.at(history, now).position[0], now);
  }
});

test("a renderer that runs ahead of the slow streams still loses nobody", () => {
  for (const { tick } of snapshots) {
    const enemies = replicaAt(tick).agentsAt(tick + 5);
    const ids = enemies.id.subarray(0, enemies.count);
    assert.equal(ids.filter((id) => id < 30).length, 6, `at tick ${tick}`);
    assert.equal(new Set(ids).size, ids.length);
  }
});

test("only soldiers whose height was not sent stand on the map's ground", () => {
  const enemies = replicaAt(12, (x, z) => x + z).agentsAt(10);
  assert.equal(enemies.position[rowOf(enemies, 40) * 3 + 1], 16);
  assert.equal(enemies.position[rowOf(enemies, 0xffffffff) * 3 + 1], -2);
});

test("events are handed over once, when their tick comes", () => {
  const replica = replicaAt(20);
  const take = (until: number): number[][] => {
    const taken: number[][] = [];
    replica.takeEvents(until, ({ tick, kind, source, from, to, radius }) => {
      taken.push([tick, kind, source, from.x, from.y, from.z, to.x, to.y, to.z, radius]);
    });
    return taken;
  };
  const expected = snapshots.flatMap(({ lines }) => lines.event);
  assert.equal(expected.length, 3);
  const taken = [take(14.9), take(15.5), take(99), take(99)];
  assert.deepEqual(taken, [[], expected.slice(0, 1), expected.slice(1), []]);
});

test("density gives the count of each occupied square", () => {
  const squares = (tick: number): number[][] => {
    const { count, centre, agents: enemies } = replicaAt(tick).density();
    return Array.from({ length: count }, (_, i) => [centre[i * 2], centre[i * 2 + 1], enemies[i]]);
  };
  assert.deepEqual(squares(6), [[44, 44, 3]]);
  assert.deepEqual(squares(26), [[44, 60, 3]]);
});

test("a flow gives each square's velocity, and one that is cut short is a desync", () => {
  const replica = replicaAt(6);
  const velocity = () => [...replica.density().velocity.subarray(0, 2)].map(Math.round);
  assert.deepEqual(velocity(), [0, 0]);
  const region = 3;
  const quarterTurnAtThreeMps = 0x64;
  const flow = Array<number>(16).fill(quarterTurnAtThreeMps);
  replica.apply(8, Uint8Array.of(0, region * 16 + 6, flow.length, ...flow));
  assert.deepEqual(velocity(), [0, 3]);
  assert.equal(replica.desyncs, 0);
  replica.apply(10, Uint8Array.of(0, region * 16 + 6, 1, 0));
  assert.equal(replica.desyncs, 1);
});

test("those who leave the view go, and their places are used again", () => {
  const replica = replicaAt(6);
  const capacity = replica.agentsAt(6).id.length;
  const leaveAll = Uint8Array.of(3);
  for (let tick = 12; tick < 1200; tick += 12) {
    replica.apply(tick, leaveAll);
    assert.equal(replica.agentsAt(tick).count, 0);
    replica.apply(tick + 6, snapshots[0].bytes);
    assert.equal(replica.agentsAt(tick + 6).count, snapshots[0].lines.enemy.length);
  }
  assert.equal(replica.agentsAt(NaN).id.length, capacity);
});

test("going back in time forgets the future", () => {
  const replica = replicaAt(42);
  replica.apply(6, snapshots[0].bytes);
  assert.equal(replica.agentsAt(6).count, snapshots[0].lines.enemy.length);
  assert.equal(replica.desyncs, 0);
});

test("mangled bytes are counted, never throw, and a restart recovers", () => {
  let seed = 1;
  const below = (bound: number): number => (seed = (seed * 48271) % 0x7fffffff) % bound;
  const runs = 500;
  let caught = 0;
  for (let run = 0; run < runs; run++) {
    const replica = replicaAt(0);
    const victim = 6 + 2 * below((RESTART_TICK - 6) / 2);
    for (const { tick, bytes } of snapshots) {
      const sent = bytes.slice();
      for (let n = 0; tick === victim && n < 3; n++) sent[below(sent.length)] ^= 1 + below(255);
      replica.apply(tick, sent);
    }
    assert.equal(replica.agentsAt(42).count, 10);
    if (replica.desyncs > 0) caught++;
  }
  // The rest hit only flags, padding and unknown records.
  assert.ok(caught > runs * 0.98, `${caught} were caught`);
});
