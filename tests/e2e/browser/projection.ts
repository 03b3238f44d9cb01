// Where a place on the map is on the screen, so that tests can be written in metres.
import type { Point } from "redoubt-client";
import { Terrain } from "../../../client/web/src/engine/render/terrain";
import { CameraRig } from "../../../client/web/src/games/defense/scene/camera_rig";
import { fieldMap } from "../../../client/web/test/samples";
import type { Area, Device } from "./player";

export class Projection {
  /** It starts in the opening view. Move it as the test moves the page's. */
  readonly rig: CameraRig;

  /** The camera looks at level ground, at the height of the base. */
  constructor(
    base: Point,
    spawns: readonly Point[],
    private readonly device: Device,
  ) {
    const { width, height } = device.viewport;
    this.rig = new CameraRig(
      new Terrain({ ...fieldMap(() => base.y), base, spawns }),
      width / height,
    );
  }

  pixelOf(x: number, z: number, y = this.rig.focus.y): [number, number] {
    const { rig, device } = this;
    rig.update(Infinity);
    const spot = rig.focus.clone().set(x, y, z).project(rig.camera);
    return [
      ((1 + spot.x) / 2) * device.viewport.width,
      ((1 - spot.y) / 2) * device.viewport.height,
    ];
  }

  /** The pixels round a structure that stands there. */
  areaOf(x: number, z: number): Area {
    const [column, row] = this.pixelOf(x, z, this.rig.focus.y + 1).map(Math.round);
    return { x: column - 7, y: row - 12, width: 14, height: 24 };
  }
}
