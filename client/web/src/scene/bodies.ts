// The rigid bodies: tanks, wrecks, shells, thrown soldiers and loose things.
import { Matrix4, Quaternion, Vector3 } from "three";
import { type Bodies, Role } from "../replication/types";
import { Batch } from "./batch";
import { uniformOf } from "./horde";
import { boulder, crate, shell, soldier, tankHull, tankTurret, wreck } from "./models/enemies";
import type { Kit } from "./kit";

const UNIT = new Vector3(1, 1, 1);
const SOLDIER_CENTRE_M = 0.85;

export class RigidBodies {
  private readonly byRole: Batch[] = [];
  private readonly tankTurrets: Batch;
  private readonly position = new Vector3();
  private readonly rotation = new Quaternion();
  private readonly pose = new Matrix4();
  private readonly turn = new Matrix4();

  constructor(private readonly kit: Kit) {
    const { scene } = kit;
    this.byRole[Role.vehicle] = new Batch(scene, tankHull());
    this.byRole[Role.wreck] = new Batch(scene, wreck());
    this.byRole[Role.crate] = new Batch(scene, crate());
    this.byRole[Role.ball] = new Batch(scene, boulder());
    this.byRole[Role.shell] = new Batch(scene, shell());
    this.byRole[Role.thrownSoldier] = new Batch(
      scene,
      soldier().translate(0, -SOLDIER_CENTRE_M, 0),
    );
    this.tankTurrets = new Batch(scene, tankTurret());
  }

  draw(bodies: Bodies, timeS: number): void {
    const { position, rotation, pose, byRole } = this;
    const { effects, bars } = this.kit;
    for (let i = 0; i < bodies.count; i++) {
      const role = bodies.role[i];
      if (role >= byRole.length) continue;
      position.fromArray(bodies.position, i * 3);
      pose.compose(position, rotation.fromArray(bodies.rotation, i * 4), UNIT);
      const flailing = Math.sin(timeS * 20 + i);
      byRole[role]
        .place(pose)
        .paint(uniformOf(role === Role.vehicle ? 0 : bodies.kind[i]), flailing);
      if (role === Role.vehicle) {
        this.drawTurret(bodies.id[i]);
        bars.add("foe", bodies.health[i], position.x, position.y + 1.4, position.z, 2);
      } else if (role === Role.wreck) {
        effects.burn(position);
      } else if (role === Role.shell) {
        effects.trail(position);
      }
    }
    for (let role = 0; role < byRole.length; role++) byRole[role].flush();
    this.tankTurrets.flush();
  }

  private drawTurret(id: number): void {
    const { pose } = this;
    const aim = this.kit.turrets.aimOf(id);
    if (aim) {
      const hullYaw = Math.atan2(pose.elements[8], pose.elements[10]);
      pose.multiply(this.turn.makeRotationY(aim.yaw - hullYaw));
    }
    this.tankTurrets.place(pose).paint(uniformOf(0), aim?.recoil);
  }
}
