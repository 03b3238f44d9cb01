import assert from "node:assert/strict";
import { test } from "node:test";
import { Replica } from "redoubt-client";
import { Gait, Targets, Weapon } from "redoubt-client/defense";
import { Box3, Group, InstancedMesh, Matrix4, Vector3 } from "three";
import { playerColour } from "../src/engine/render/palette";
import { Props } from "../src/engine/render/props";
import { Terrain } from "../src/engine/render/terrain";
import { themeOf } from "../src/engine/render/themes";
import { ZoneTexture } from "../src/engine/render/zone_texture";
import { Minimap } from "../src/games/defense/scene/minimap";
import { designOf, structureModel } from "../src/games/defense/scene/models/towers";
import { vehicleOf } from "../src/games/defense/scene/models/vehicles";
import { walkerOf } from "../src/games/defense/scene/models/walkers";
import { HOME, ROUTE } from "../src/games/defense/scene/palette";
import { Ragdolls } from "../src/games/defense/scene/ragdolls";
import { drape } from "../src/games/defense/scene/routes";
import { bridgeMap, defenseState, fieldMap, GUN, rules, snapshot, structure } from "./samples";

const gun = rules().structures[GUN];

test("every tower looks different at every level, and stands on its cell", () => {
  const looks = new Set<string>();
  for (const model of ["gun", "cannon", "lance", "flak", "flame", "frost", "beacon"]) {
    for (const level of [0, 1, 2, 3, 4]) {
      const corners = structureModel({ ...gun, model, level }).getAttribute("position");
      const bounds = new Box3().setFromArray(corners.array);
      assert.ok(bounds.min.y < 0 && bounds.max.y < 5 && bounds.min.x > -1.5, `${model} ${level}`);
      looks.add(corners.array.join());
    }
  }
  assert.equal(looks.size, 35);
});

test("an unknown model is drawn by its weapon or gait, and an unknown theme as grass", () => {
  const model = "constructor";
  assert.equal(designOf({ ...gun, model, targets: Targets.Air }), "flak");
  assert.equal(designOf({ ...gun, model, weapon: Weapon.Frost }), "frost");
  const enemy = { ...rules().enemies[0], model, gait: Gait.Flyer };
  assert.ok(vehicleOf(enemy).flies);
  assert.equal(walkerOf(enemy), walkerOf({ ...enemy, model: "soldier" }));
  assert.equal(themeOf(model), themeOf("grass"));
});

test("props of one model share a mesh, and an unknown one is skipped", () => {
  const scene = new Group();
  const props = new Props(scene, themeOf("snow"));
  const models = "tree pine dead_tree rock bush cactus tent banner torch ruin".split(" ");
  for (const model of [...models, ...models, "statue"]) {
    props.add({ model, at: new Vector3(), turnDegrees: 0, scale: 1 });
  }
  props.finish();
  const counts = scene.children.map((mesh) => mesh instanceof InstancedMesh && mesh.count);
  assert.deepEqual(counts, Array(models.length).fill(2));
});

test("a route follows the ground, and stays under a bridge that it passes under", () => {
  const hill = new Terrain(fieldMap((x) => 8 - Math.abs(x - 16) / 2));
  const way = [new Vector3(0, 0, 9), new Vector3(32, 0, 9)];
  assert.equal(Math.max(...drape(hill, way).map(({ y }) => y)), 8);
  assert.ok(drape(new Terrain(bridgeMap()), way).every(({ y }) => Math.abs(y) < 1e-3));
});

test("no-build areas mark the cells whose centres they hold, and frost goes with its tower", () => {
  const noBuild = [{ min: new Vector3(2.5, 0, 0), max: new Vector3(6.5, 0, 2) }];
  const zones = new ZoneTexture(fieldMap());
  zones.markNoBuild(noBuild);
  const texels = zones.uniforms.zones.value.image.data as Uint8Array;
  const marked = () => [...texels.keys()].filter((at) => texels[at] > 0);
  assert.deepEqual(marked(), [2, 4]);
  zones.freeze([{ x: 1, z: 1, radiusM: 8 }]);
  assert.equal(texels[1], 255);
  zones.freeze([]);
  assert.deepEqual(marked(), [2, 4]);
});

test("one who dies in a blast flies from it, and one who dies elsewhere falls on the spot", () => {
  const scene = new Group();
  const fallen = new Ragdolls(scene, new Terrain(fieldMap()), []);
  const [mesh] = scene.children;
  assert.ok(mesh instanceof InstancedMesh);
  const placeOf = (i: number) =>
    new Vector3().setFromMatrixPosition(new Matrix4().fromArray(mesh.instanceMatrix.array, i * 16));
  fallen.die(0, new Vector3(22, 0, 20));
  fallen.die(0, new Vector3(40, 0, 20));
  fallen.blast(new Vector3(20, 0, 20), 4);
  for (let frame = 0; frame < 20; frame++) fallen.draw(1 / 60);
  assert.ok(placeOf(0).x > 22.5 && placeOf(0).y > 1.5);
  assert.ok(placeOf(1).x === 40 && placeOf(1).y < 0.3);
  for (let frame = 0; frame < 300; frame++) fallen.draw(1 / 60);
  assert.equal(mesh.visible, false);
});

test("the minimap shows the base, routes and structures where they are", () => {
  const state = defenseState();
  const terrain = new Terrain(state.match.welcome.map);
  const replica = new Replica({ sizeX: 128, sizeZ: 128, heightAt: terrain.groundAt });
  const minimap = new Minimap(terrain, themeOf("grass"));
  state.applySnapshot(snapshot({ structures: [structure(10, { owner: 1 })] }));
  minimap.showRoutes([{ points: [new Vector3(120, 0, 64.4), new Vector3(64, 0, 64.4)] }]);
  minimap.paint(state, replica.agentsAt(0), replica.bodiesAt(0), replica.density());
  const colourAt = (x: number, z: number) => {
    const [column, row] = [x, z].map((m) => Math.floor((m / 128) * minimap.width));
    return new DataView(minimap.pixels.buffer).getUint32((row * minimap.width + column) * 4) >>> 8;
  };
  assert.equal(colourAt(64, 64), HOME);
  assert.equal(colourAt(100, 64.4), ROUTE);
  assert.equal(colourAt(21, 11), playerColour(1));
});
