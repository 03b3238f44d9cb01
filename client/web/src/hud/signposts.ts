// Labels over the base and the spawns. One that is off screen waits at the edge and points the way.
import { type PerspectiveCamera, Vector3 } from "three";
import type { GameMap } from "../net/messages";
import type { Point } from "../replication/types";
import { copyOf, element, setText } from "./dom";

const ABOVE_BASE_M = 12.5;
const ABOVE_SPAWN_M = 8.5;
/** How far from the centre a label may go, as a share of the screen: clear of the panels. */
const REACH_X = 0.92;
const REACH_Y = 0.7;

export class Signposts {
  private readonly posts: readonly { label: HTMLElement; at: Vector3 }[];
  private readonly spot = new Vector3();

  constructor({ base, spawns }: GameMap) {
    const post = (text: string, { x, y, z }: Point, aboveM: number) => {
      const label = copyOf("#signpost");
      label.classList.add(text.toLowerCase());
      setText(element("span", label), text);
      element("#signposts").append(label);
      return { label, at: new Vector3(x, y + aboveM, z) };
    };
    this.posts = [
      post("Base", base, ABOVE_BASE_M),
      ...spawns.map((at) => post("Enemy", at, ABOVE_SPAWN_M)),
    ];
  }

  update(camera: PerspectiveCamera): void {
    const { spot } = this;
    for (const { label, at } of this.posts) {
      // What is behind the camera is treated as barely in front, so it keeps its direction.
      spot.copy(at).applyMatrix4(camera.matrixWorldInverse);
      spot.setZ(Math.min(spot.z, -0.01)).applyMatrix4(camera.projectionMatrix);
      const beyond = Math.max(1, Math.abs(spot.x) / REACH_X, Math.abs(spot.y) / REACH_Y);
      const bearing = beyond > 1 ? Math.atan2(spot.x * camera.aspect, spot.y) : Math.PI;
      label.style.left = `${50 + (50 * spot.x) / beyond}%`;
      label.style.top = `${50 - (50 * spot.y) / beyond}%`;
      label.style.setProperty("--bearing", `${bearing}rad`);
    }
  }
}
