import assert from "node:assert/strict";
import { test } from "node:test";
import type { Density, View } from "redoubt-client";
import {
  Color,
  Group,
  type InstancedBufferGeometry,
  InstancedMesh,
  Matrix4,
  Points,
  Vector3,
} from "three";
import { Batch } from "../src/engine/render/batch";
import {
  DensityPoints,
  MAX_POINTS_PER_SQUARE,
  POINT_BUDGET,
} from "../src/games/defense/scene/density_points";
import { crate } from "../src/games/defense/scene/models/debris";
import { Turrets } from "../src/games/defense/scene/turrets";

const ORIGIN = { x: 0, y: 0, z: 0 };

test("a batch that outgrows its buffers keeps every copy's place and heading, in one mesh", () => {
  const scene = new Group();
  const batch = new Batch(scene, crate());
  for (let i = 0; i < 1000; i++) batch.stand(i, 2, 3, Math.PI / 2).paint(new Color());
  batch.flush();
  const [mesh] = scene.children;
  assert.ok(mesh instanceof InstancedMesh);
  assert.equal(mesh.count, 1000);
  const pose = new Matrix4();
  for (let i = 0; i < 1000; i++) {
    mesh.getMatrixAt(i, pose);
    assert.ok(new Vector3(0, 0, 1).applyMatrix4(pose).distanceTo({ x: i + 1, y: 2, z: 3 }) < 1e-4);
  }
  batch.flush();
  assert.equal(mesh.visible, false);
});

const MAP = { sizeX: 1024, sizeZ: 1024 };

/** Of squares given as [x, z, enemies], which all move along x at that speed. */
function densityOf(squares: number[][], revision = 0, speedMps = 0): Density {
  return {
    revision,
    count: squares.length,
    centre: Float32Array.from(squares.flatMap(([x, z]) => [x, z])),
    agents: Float32Array.from(squares, ([, , enemies]) => enemies),
    velocity: Float32Array.from(squares.flatMap(() => [speedMps, 0])),
  };
}

/** On ground that rises with x. */
function farHorde(): { horde: DensityPoints; column: (name: string) => number[][] } {
  const scene = new Group();
  const horde = new DensityPoints(scene, MAP, (x) => x / 2);
  const [points] = scene.children;
  assert.ok(points instanceof Points);
  const geometry = points.geometry as InstancedBufferGeometry;
  const column = (name: string) => {
    const { array, itemSize } = geometry.getAttribute(name);
    return Array.from({ length: geometry.instanceCount }, (_, i) => [
      ...array.subarray(i * itemSize, (i + 1) * itemSize),
    ]);
  };
  return { horde, column };
}

function pointsFor(squares: number[][], view?: View): number {
  const { horde, column } = farHorde();
  if (view) horde.lookAt(view);
  horde.draw(densityOf(squares), 1);
  const totals = column("total");
  return column("site").reduce((sum, site, i) => sum + (site[3] === 0 ? totals[i][0] : 0), 0);
}

const field = (enemies: number): number[][] =>
  Array.from({ length: 10_000 }, (_, i) => [
    (i % 100) * 8 + 4,
    Math.floor(i / 100) * 8 + 4,
    enemies,
  ]);

test("density far outside the view gets no points", () => {
  const squares = [
    [100, 100, 3],
    [300, 100, 5],
    [100, 4, 7],
  ];
  assert.equal(pointsFor(squares, { minX: 90, minZ: 90, maxX: 130, maxZ: 130 }), 3);
});

test("a far horde has a point for each enemy, up to a limit for a square and one for all", () => {
  assert.equal(pointsFor(field(25)), 250_000);
  assert.equal(pointsFor([[12, 20, 60_000]]), MAX_POINTS_PER_SQUARE);
  assert.equal(pointsFor(field(200)), POINT_BUDGET);
});

test("a square's points stand on the ground, and the edge of a crowd leans towards it", () => {
  const { horde, column } = farHorde();
  horde.draw(
    densityOf([
      [12, 20, 2],
      [20, 20, 16],
    ]),
    1,
  );
  assert.deepEqual(column("site"), [
    [12, 6, 20, 0],
    [20, 10, 20, 0],
  ]);
  assert.deepEqual(column("shape"), [
    [0.5, 0, 0.875, 0],
    [0.5, 0, -0, 0],
  ]);
});

test("a far horde goes on from where it had got to when it turns, and stands still in a pause", () => {
  const { horde, column } = farHorde();
  horde.draw(densityOf([[12, 20, 5]], 0, 3), 10);
  horde.draw(densityOf([[12, 20, 6]], 1, -1), 12);
  assert.deepEqual(column("flow"), [[6, 0, -1, 0]]);
  horde.draw(densityOf([[12, 20, 6]], 1, -1), 0);
  horde.draw(densityOf([[12, 20, 6]], 2, -1), 50);
  assert.deepEqual(column("flow"), [[6, 0, -1, 0]]);
});

test("a turret turns to its last shot by the shorter way", () => {
  const turrets = new Turrets();
  turrets.fire(1, ORIGIN, { x: 1, y: 0, z: -10 });
  turrets.fire(1, ORIGIN, { x: -1, y: 0, z: -10 });
  for (let frame = 0; frame < 60; frame++) {
    assert.ok(Math.cos(turrets.aimOf(1)?.yaw ?? 0) < -0.99);
    turrets.update(1 / 60);
  }
  assert.ok(Math.sin(turrets.aimOf(1)?.yaw ?? 0) < -0.09);
});

test("a turret that is no longer drawn is forgotten", () => {
  const turrets = new Turrets();
  turrets.fire(1, ORIGIN, { x: 1, y: 0, z: 0 });
  turrets.update(1 / 60);
  turrets.update(1 / 60);
  assert.equal(turrets.aimOf(1), undefined);
});
