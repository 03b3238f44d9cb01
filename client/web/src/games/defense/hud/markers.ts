// Labels over the base and each front of spawns. One that is out of sight points the way from the
// edge of the screen, or of the panel that is in its way.
import type { GameMap, Point } from "redoubt-client";
import { type PerspectiveCamera, Vector3 } from "three";
import { copyOf, element, setText } from "../../../engine/ui/dom";
import { type Box, clearOf, frontsOf, type Pixel, shareInTheOpen } from "./marker_layout";

const ABOVE_BASE_M = 12.5;
const ABOVE_SPAWN_M = 8.5;
const GAP_PX = 6;

export class Markers {
  private readonly posts: readonly { label: HTMLElement; foot: Vector3; head: Vector3 }[];
  /** Where the middle of a label may and may not be, in pixels from the middle of the screen. */
  private screen: Box = { left: 0, right: 0, top: 0, bottom: 0 };
  private panels: readonly Box[] = [];
  private labelSize: Pixel = { x: 0, y: 0 };
  private readonly spot = new Vector3();

  constructor(
    { base, spawns }: GameMap,
    private readonly camera: PerspectiveCamera,
  ) {
    const post = (text: string, { x, y, z }: Point, aboveM: number) => {
      const label = element("#markers").appendChild(copyOf("#marker"));
      label.classList.add(text.toLowerCase());
      setText(element("span", label), text);
      return { label, foot: new Vector3(x, y, z), head: new Vector3(x, y + aboveM, z) };
    };
    this.posts = [
      ...frontsOf(spawns).map((at) => post("Enemy", at, ABOVE_SPAWN_M)),
      post("Base", base, ABOVE_BASE_M), // last, so that it lies on top
    ];
    const panels = Array.from(document.querySelectorAll("#hud .panel:not(#toast), #tools"));
    const layout = new ResizeObserver(() => {
      this.measure(panels);
      this.update();
    });
    for (const part of [element("#hud"), ...panels]) layout.observe(part);
  }

  update(): void {
    const { screen, panels } = this;
    const placed: Pixel[] = [];
    for (const { label, foot, head } of this.posts) {
      const inSight = shareInTheOpen(this.pixelOf(foot), screen, panels) === 1;
      const spot = this.pixelOf(inSight ? head : foot);
      const share = shareInTheOpen(spot, screen, panels);
      const bearing = inSight ? Math.PI : Math.atan2(spot.x, -spot.y);
      const at = clearOf(placed, spot.multiplyScalar(share), this.labelSize);
      placed.push(at);
      label.style.left = `calc(50% + ${at.x.toFixed(1)}px)`;
      label.style.top = `calc(50% + ${at.y.toFixed(1)}px)`;
      label.style.setProperty("--bearing", `${bearing}rad`);
    }
  }

  private measure(panels: readonly Element[]): void {
    const { offsetWidth, offsetHeight } = this.posts[0].label;
    this.labelSize = { x: offsetWidth + GAP_PX, y: offsetHeight + GAP_PX };
    const grown = ({ left, right, top, bottom }: DOMRect, sign: number): Box => {
      const [x, y] = [sign * (offsetWidth / 2 + GAP_PX), sign * (offsetHeight / 2 + GAP_PX)];
      return {
        left: left - x - innerWidth / 2,
        right: right + x - innerWidth / 2,
        top: top - y - innerHeight / 2,
        bottom: bottom + y - innerHeight / 2,
      };
    };
    this.screen = grown(element("#hud").getBoundingClientRect(), -1);
    this.panels = panels
      .map((panel) => panel.getBoundingClientRect())
      .filter(({ width }) => width > 0)
      .map((box) => grown(box, 1));
  }

  /** What is behind the camera is treated as barely in front, so it keeps its direction. */
  private pixelOf(point: Vector3): Vector3 {
    const { camera, spot } = this;
    spot.copy(point).applyMatrix4(camera.matrixWorldInverse);
    spot.setZ(Math.min(spot.z, -0.01)).applyMatrix4(camera.projectionMatrix);
    return spot.set((spot.x * innerWidth) / 2, (-spot.y * innerHeight) / 2, 0);
  }
}
