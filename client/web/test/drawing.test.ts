import assert from "node:assert/strict";
import { test } from "node:test";
import { Color, Group, InstancedMesh, Matrix4, Vector3 } from "three";
import { Batch } from "../src/scene/batch";
import { soldier } from "../src/scene/models/enemies";
import { Turrets } from "../src/scene/turrets";

const ORIGIN = { x: 0, y: 0, z: 0 };

test("a batch that outgrows its buffers keeps every copy's place and heading, in one mesh", () => {
  const scene = new Group();
  const batch = new Batch(scene, soldier());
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
