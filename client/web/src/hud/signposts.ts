// Labels over the base and the spawns. One that is off screen waits at the edge and points the way.
import { MathUtils, type PerspectiveCamera, Vector3 } from "three";
import type { GameMap } from "../net/messages";
import type { Point } from "../replication/types";
import { copyOf, element, setText } from "./dom";

const ABOVE_BASE_M = 11.5;
const ABOVE_SPAWN_M = 7.5;
/** However small the window, they may go this share of the way to its edge. */
const LEAST_REACH = 0.2;

export class Signposts {
  private readonly room = element("#signposts");
  private readonly posts: readonly { label: HTMLElement; foot: Vector3; head: Vector3 }[];
  private readonly spot = new Vector3();

  constructor(
    { base, spawns }: GameMap,
    private readonly camera: PerspectiveCamera,
  ) {
    const post = (text: string, { x, y, z }: Point, aboveM: number) => {
      const label = copyOf("#signpost");
      label.classList.add(text.toLowerCase());
      setText(element("span", label), text);
      this.room.append(label);
      return { label, foot: new Vector3(x, y, z), head: new Vector3(x, y + aboveM, z) };
    };
    this.posts = [
      ...spawns.map((at) => post("Enemy", at, ABOVE_SPAWN_M)),
      post("Base", base, ABOVE_BASE_M), // last, so that it lies on top
    ];
    new ResizeObserver(() => {
      this.update();
    }).observe(this.room);
  }

  update(): void {
    const { camera } = this;
    // The style sheet keeps this box clear of the panels.
    const { left, top, bottom } = this.room.getBoundingClientRect();
    const reach = (marginPx: number, sidePx: number) =>
      Math.max(LEAST_REACH, 1 - (2 * marginPx) / sidePx);
    const across = reach(left, innerWidth);
    const up = reach(top, innerHeight);
    const down = reach(innerHeight - bottom, innerHeight);
    for (const { label, foot, head } of this.posts) {
      const spot = project(this.spot.copy(foot), camera);
      const beyond = Math.max(Math.abs(spot.x) / across, spot.y / up, -spot.y / down);
      let bearing = Math.PI;
      if (beyond > 1) {
        bearing = Math.atan2(spot.x * camera.aspect, spot.y);
        spot.divideScalar(beyond);
      } else {
        project(spot.copy(head), camera);
      }
      label.style.left = `${50 + 50 * MathUtils.clamp(spot.x, -across, across)}%`;
      label.style.top = `${50 - 50 * MathUtils.clamp(spot.y, -down, up)}%`;
      label.style.setProperty("--bearing", `${bearing}rad`);
    }
  }
}

/** What is behind the camera is treated as barely in front, so it keeps its direction. */
function project(point: Vector3, camera: PerspectiveCamera): Vector3 {
  point.applyMatrix4(camera.matrixWorldInverse);
  return point.setZ(Math.min(point.z, -0.01)).applyMatrix4(camera.projectionMatrix);
}
