import assert from "node:assert/strict";
import { test } from "node:test";
import type { View } from "redoubt-client";
import { type BufferGeometry, Color, Group, InstancedMesh, Matrix4, Points, Vector3 } from "three";
import { Batch } from "../src/engine/render/batch";
import { DensityPoints, MAX_POINTS_PER_SQUARE } from "../src/games/defense/scene/density_points";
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

/** The points that are drawn for squares given as [x, z, enemies], on ground that rises with x. */
function pointsFor(squares: number[][], view?: View): Vector3[] {
  const scene = new Group();
  const densityPoints = new DensityPoints(scene, (x) => x / 2);
  if (view) densityPoints.lookAt(view);
  densityPoints.draw({
    revision: 0,
    count: squares.length,
    centre: Float32Array.from(squares.flatMap(([x, z]) => [x, z])),
    agents: Float32Array.from(squares, ([, , enemies]) => enemies),
  });
  const [points] = scene.children;
  assert.ok(points instanceof Points);
  const geometry = points.geometry as BufferGeometry;
  return Array.from({ length: geometry.drawRange.count }, (_, i) =>
    new Vector3().fromBufferAttribute(geometry.getAttribute("position"), i),
  );
}

test("density far outside the view gets no points", () => {
  const squares = [
    [100, 100, 3],
    [300, 100, 5],
    [100, 4, 7],
  ];
  assert.equal(pointsFor(squares, { minX: 90, minZ: 90, maxX: 130, maxZ: 130 }).length, 3);
});

test("a density map of 250,000 shows a point for each, in its square and on the ground", () => {
  const squares = Array.from({ length: 10_000 }, (_, i) => [
    (i % 100) * 8 + 4,
    Math.floor(i / 100) * 8 + 4,
    25,
  ]);
  const points = pointsFor(squares);
  assert.equal(points.length, 250_000);
  points.forEach(({ x, y, z }, i) => {
    const [centreX, centreZ] = squares[Math.floor(i / 25)];
    assert.ok(Math.abs(x - centreX) <= 4 && Math.abs(z - centreZ) <= 4);
    assert.ok(y > x / 2 && y < x / 2 + 1);
  });
});

test("points stay put as their square fills, up to a limit", () => {
  const full = pointsFor([[12, 20, 60_000]]);
  assert.equal(full.length, MAX_POINTS_PER_SQUARE);
  assert.deepEqual(pointsFor([[12, 20, 5]]), full.slice(0, 5));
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
