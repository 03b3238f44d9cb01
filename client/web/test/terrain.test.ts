import assert from "node:assert/strict";
import { test } from "node:test";
import { gridHeightAt } from "redoubt-client";
import { Mesh, Raycaster, Vector3 } from "three";
import { hash } from "../src/engine/render/noise";
import { patchGeometry, stations } from "../src/engine/render/patch";
import { Terrain } from "../src/engine/render/terrain";
import { siteAlong } from "../src/games/defense/build_grid";
import { CameraRig } from "../src/games/defense/scene/camera_rig";
import { bridgeMap, fieldMap, rayBetween, rayDownTo } from "./samples";

test("a cell is cut from its lowest x and z to its highest, as on the server", () => {
  const grid = { columns: 2, rows: 2, spacingM: 2, heightsM: new Float32Array([0, 4, 8, 0]) };
  assert.equal(gridHeightAt(grid, 1, 1), 0);
  assert.equal(gridHeightAt(grid, 1.5, 0.5), 2);
  assert.equal(gridHeightAt(grid, 0.5, 1.5), 4);
  assert.equal(gridHeightAt(grid, 99, -99), 4);
});

test("flat ground stays flat, though the navmesh puts the base a little above it", () => {
  const terrain = new Terrain({ ...fieldMap(), base: { x: 64, y: 0.2, z: 64 } });
  assert.deepEqual([terrain.lowestM, terrain.highestM], [0, 0]);
});

test("a click meets rough ground where that ground is drawn", () => {
  const terrain = new Terrain(fieldMap((x, z) => hash(x, z) * 1.2));
  const corners = stations(0, 128, 2);
  const drawn = new Mesh(patchGeometry(corners, corners, terrain.groundAt, 1));
  for (let i = 0; i < 50; i++) {
    const ray = rayBetween([64, 120, 100], [9 + hash(i, 1) * 110, 0, 9 + hash(i, 2) * 110]);
    const [hit] = new Raycaster(ray.origin, ray.direction).intersectObject(drawn);
    assert.ok(Math.abs(terrain.distanceAlong(ray) - hit.distance) < 0.01, `ray ${i}`);
  }
});

test("a ray off the map or at the sky has no site", () => {
  const terrain = new Terrain(fieldMap());
  assert.equal(siteAlong(terrain, rayDownTo(-1, 5)), null);
  assert.equal(siteAlong(terrain, rayBetween([5, 9, 5], [6, 10, 5])), null);
  assert.equal(siteAlong(terrain, rayBetween([5, 9, 5], [6, 9 - 1e-9, 5])), null);
});

test("one cell is picked on the bridge from above, and under it from the side", () => {
  const terrain = new Terrain(bridgeMap());
  assert.deepEqual(siteAlong(terrain, rayDownTo(15, 9)), { cellX: 7, cellZ: 4, y: 6 });
  assert.deepEqual(siteAlong(terrain, rayBetween([40, 5, 9], [15, 0, 9])), {
    cellX: 7,
    cellZ: 4,
    y: 0,
  });
});

test("before the first frame, the pointer is over the same ground as after it", () => {
  const terrain = new Terrain(fieldMap());
  for (const aspect of [16 / 9, 9 / 16]) {
    const rig = new CameraRig(terrain, aspect);
    const before = siteAlong(terrain, rig.rayThrough(0.3, -0.1));
    rig.update(1);
    assert.notEqual(before, null);
    assert.deepEqual(siteAlong(terrain, rig.rayThrough(0.3, -0.1)), before);
  }
});

test("the view that is sent holds all the ground on screen, however the camera is turned", () => {
  const rig = new CameraRig(new Terrain(fieldMap()), 16 / 9);
  rig.zoom(0.4);
  for (let i = 0; i < 20; i++) {
    rig.turn(0.7, hash(i, 1) - 0.5);
    rig.update(1);
    const { minX, minZ, maxX, maxZ } = rig.view();
    assert.ok((maxX - minX) * (maxZ - minZ) < 128 * 128);
    for (let j = 0; j < 500; j++) {
      const [x, z] = [hash(j, 2) * 128, hash(j, 3) * 128];
      const onScreen = new Vector3(x, 0, z)
        .project(rig.camera)
        .toArray()
        .every((at) => Math.abs(at) < 1);
      assert.ok(!onScreen || (x >= minX && x <= maxX && z >= minZ && z <= maxZ), `turn ${i}`);
    }
  }
});
