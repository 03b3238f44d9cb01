// The rigid bodies: vehicles, flyers, wrecks, shells, thrown walkers and loose things.
import type { Bodies } from "redoubt-client";
import { type EnemyKind, Role } from "redoubt-client/defense";
import { Color, Matrix4, Quaternion, Vector3 } from "three";
import { Batch } from "../../../engine/render/batch";
import type { Terrain } from "../../../engine/render/terrain";
import { boulder, crate, shell } from "./models/debris";
import { type Vehicle, vehicleOf } from "./models/vehicles";
import { ENEMY } from "./palette";
import type { Ragdolls } from "./ragdolls";
import { byKind, type SceneContext } from "./scene_context";

const UNIT = new Vector3(1, 1, 1);
const RED = new Color(ENEMY);
const BLACK = new Color(0);
const ROTOR_PER_S = 23;
/** A wreck whose centre is higher above the floor is still falling. */
const FALLING_M = 2;

export class RigidBodies {
  private readonly loose: Map<number, Batch>;
  private readonly vehicles: readonly (Vehicle & { batch: Batch; paint: Color })[];
  private readonly batches: readonly Batch[];
  private readonly position = new Vector3();
  private readonly rotation = new Quaternion();
  private readonly pose = new Matrix4();

  constructor(
    private readonly context: SceneContext,
    private readonly terrain: Terrain,
    private readonly ragdolls: Ragdolls,
    kinds: readonly EnemyKind[],
  ) {
    const { scene } = context;
    this.loose = new Map([
      [Role.crate, new Batch(scene, crate())],
      [Role.ball, new Batch(scene, boulder())],
      [Role.shell, new Batch(scene, shell())],
    ]);
    this.vehicles = byKind(kinds, vehicleOf, (vehicle) => ({
      ...vehicle,
      batch: new Batch(scene, vehicle.model()),
      paint: new Color(vehicle.colour),
    }));
    this.batches = [...this.loose.values(), ...new Set(this.vehicles.map(({ batch }) => batch))];
  }

  draw(bodies: Bodies, timeS: number): void {
    const { position, rotation, pose } = this;
    for (let i = 0; i < bodies.count; i++) {
      position.fromArray(bodies.position, i * 3);
      pose.compose(position, rotation.fromArray(bodies.rotation, i * 4), UNIT);
      const role = bodies.role[i];
      if (role === Role.vehicle) {
        this.drawVehicle(bodies.id[i], bodies.kind[i], bodies.health[i], timeS);
      } else if (role === Role.wreck) {
        this.drawWreck(bodies.id[i], bodies.kind[i]);
      } else if (role === Role.thrownSoldier) {
        this.ragdolls.thrown(bodies.kind[i], pose, Math.sin(timeS * 20 + bodies.id[i]));
      } else {
        this.loose.get(role)?.place(pose).paint(RED);
        if (role === Role.shell) this.context.effects.trail(position);
      }
    }
    for (const batch of this.batches) batch.flush();
  }

  private drawVehicle(id: number, kind: number, health: number, timeS: number): void {
    const { pose, position } = this;
    const { x, y, z } = position;
    const { batch, paint, flies, size, barM } = this.vehicles[kind];
    if (flies) {
      batch.place(pose).paint(paint, 0, (timeS * ROTOR_PER_S + id) % (2 * Math.PI));
      this.drawShadow(size);
    } else {
      const aim = this.context.turrets.aimOf(id);
      const hullYaw = Math.atan2(pose.elements[8], pose.elements[10]);
      batch.place(pose).paint(paint, aim?.recoil, aim ? aim.yaw - hullYaw : 0);
    }
    this.context.bars.add("foe", health, x, y + barM, z, 2 * size);
  }

  private drawWreck(id: number, kind: number): void {
    const { position } = this;
    const { batch, paint, size } = this.vehicles[kind];
    // Its turret has been knocked askew.
    batch.place(this.pose).paint(paint, 1, id % 7, 1);
    if (position.y > this.terrain.surfaceAt(position.x, position.z) + FALLING_M) {
      this.context.effects.plume(position);
      this.drawShadow(size);
    } else {
      this.context.effects.burn(position);
    }
  }

  /** Straight below, which is what tells the eye where a flyer is. */
  private drawShadow(size: number): void {
    const { x, z } = this.position;
    const y = Math.max(this.terrain.groundAt(x, z), this.terrain.surfaceAt(x, z));
    this.context.decals.add(x, y, z, 1.5 * size).paint(BLACK, 0.4, 0);
  }
}
