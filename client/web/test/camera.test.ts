import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector3 } from "three";
import { Terrain } from "../src/engine/render/terrain";
import { CameraRig } from "../src/games/defense/scene/camera_rig";
import { fieldMap } from "./samples";

test("the farthest zoom shows every spawn, on any screen and however the camera is turned", () => {
  const spawns = [
    { x: 126, y: 0, z: 126 },
    { x: 126, y: 0, z: 2 },
    { x: 2, y: 0, z: 126 },
  ];
  const terrain = new Terrain({ ...fieldMap(), base: { x: 8, y: 0, z: 8 }, spawns });
  for (const aspect of [375 / 667, 667 / 375, 1, 9 / 22]) {
    const rig = new CameraRig(terrain, aspect);
    rig.zoom(1000);
    for (let turn = 0; turn < 24; turn++) {
      rig.turn(0.7, turn < 12 ? 0.1 : -0.1);
      rig.update(Infinity);
      for (const spawn of spawns) {
        const { x, y, z } = new Vector3().copy(spawn).project(rig.camera);
        assert.ok(Math.max(Math.abs(x), Math.abs(y)) < 0.9 && z < 1, `${aspect}, turn ${turn}`);
      }
    }
  }
});
