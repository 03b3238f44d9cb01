import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import { fetchGround, shapeOf } from "../src/engine/net/ground_download";
import { decodeDxt1, readDds } from "../src/engine/render/dds";
import { fieldMap } from "./samples";

const DDS = new Uint8Array(readFileSync("tests/texture/fixtures/blocks_v1.dds"));

/** Stands in for the server, with these answers in turn. Returns the routes as they are asked for. */
function answerWith(t: TestContext, ...answers: Response[]): string[] {
  const routes: string[] = [];
  t.mock.method(globalThis, "fetch", (route: string) => {
    routes.push(route);
    const answer = answers.shift();
    return answer ? Promise.resolve(answer) : Promise.reject(new TypeError("Nobody is there."));
  });
  return routes;
}

const listing = (texture: object | null) => new Response(JSON.stringify({ texture }));
const noPause = () => Promise.resolve();

test("the server's file decodes to the pixels that the server's own decoder gives", () => {
  const levels = readDds(DDS);
  assert.deepEqual(
    levels.map(({ width, height, data }) => `${width}x${height}:${data.length}`),
    ["30x18:320", "15x9:96", "7x4:16", "3x2:8", "1x1:8"],
  );
  const rgba = decodeDxt1(levels[0]);
  const rgb = new Uint8Array(readFileSync("tests/texture/fixtures/blocks_v1.rgb"));
  assert.deepEqual(
    rgba.filter((_, i) => i % 4 < 3),
    rgb,
  );
  assert.ok(rgba.every((value, i) => i % 4 < 3 || value === 255));
});

test("a file that is cut off, or is no texture, is refused", () => {
  assert.throws(() => readDds(DDS.subarray(0, -1)), /cut off/);
  assert.throws(() => readDds(DDS.subarray(0, 40)), /not a DXT1/);
  assert.throws(() => readDds(DDS.subarray(4)), /not a DXT1/);
  assert.throws(() => readDds(DDS.slice().fill(0, 12, 16)), /cannot be 30 by 0/);
});

test("a map's shape changes with its ground, its theme and its spawns", () => {
  const maps = [
    fieldMap(),
    fieldMap((x, z) => Number(x === 2 && z === 4)),
    { ...fieldMap(), theme: "snow" },
    { ...fieldMap(), spawns: [] },
  ];
  assert.equal(new Set(maps.map(shapeOf)).size, maps.length);
  assert.equal(shapeOf(fieldMap(() => -0)), shapeOf(fieldMap()));
});

test("the parts are joined, after a fresh start when the server is busy or has dropped one", async (t) => {
  const texture = { hash: "ab", bytes: DDS.length, parts: 2, painted: true };
  const routes = answerWith(
    t,
    new Response("", { status: 503 }),
    listing(texture),
    new Response("", { status: 404 }),
    listing(texture),
    new Response(DDS.slice(0, 300)),
    new Response(DDS.slice(300)),
  );
  assert.deepEqual(await fetchGround("defense", fieldMap(), 1024, noPause), {
    dds: DDS,
    painted: true,
  });
  const query = `?map=field&shape=${shapeOf(fieldMap())}&side=1024&game=defense`;
  assert.deepEqual(
    routes.slice(3),
    ["", "/ab/0", "/ab/1"].map((path) => `api/textures${path}${query}`),
  );
});

test("it gives up at once on a map that is not hosted or a refusal, and in the end on silence", async (t) => {
  const routes = answerWith(t, listing(null), new Response("", { status: 401 }));
  assert.equal(await fetchGround("defense", fieldMap(), 1024, noPause), null);
  await assert.rejects(fetchGround("defense", fieldMap(), 1024, noPause), /401/);
  assert.equal(routes.length, 2);
  await assert.rejects(fetchGround("defense", fieldMap(), 1024, noPause), /does not answer/);
  assert.equal(routes.length, 7);
});
