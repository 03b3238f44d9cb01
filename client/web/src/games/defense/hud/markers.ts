// Labels over the base, each front of spawns and the script's areas. One that is out of sight points
// the way from the edge of the screen, or of the panel that is in its way.
import type { GameMap, Point } from "redoubt-client";
import type { Area } from "redoubt-client/defense";
import { type PerspectiveCamera, Vector3 } from "three";
import { cssColour } from "../../../engine/render/palette";
import { copyOf, element, setText } from "../../../engine/ui/dom";
import { below, type Box, clearOf, frontsOf, type Pixel, shareInTheOpen } from "./marker_layout";

const ABOVE_BASE_M = 12.5;
const ABOVE_SPAWN_M = 8.5;
const ABOVE_AREA_M = 4;
/** A label rises by the radius of its area, to clear what stands inside, but by no more than this. */
const MOST_RISE_M = 10;
const GAP_PX = 6;
/** With more areas than this, only those in sight have a label, or they would hide the field. */
const MOST_POINTING_AREAS = 4;

class Post {
  /** Where the middle of its label may and may not be, in pixels from the middle of the screen. */
  screen: Box = { left: 0, right: 0, top: 0, bottom: 0 };
  panels: readonly Box[] = [];
  size: Pixel = { x: 0, y: 0 };
  readonly label = copyOf("#marker");
  readonly foot: Vector3;
  readonly head: Vector3;
  readonly staysPut: boolean;

  constructor(
    style: "base" | "enemy" | "area",
    text: string,
    { x, y, z }: Point,
    aboveM: number,
    readonly pointsTheWay = true,
  ) {
    this.staysPut = style === "area";
    this.label.classList.add(style);
    setText(element("span", this.label), text);
    this.foot = new Vector3(x, y, z);
    this.head = new Vector3(x, y + aboveM, z);
  }

  measure(screen: DOMRect, panels: readonly DOMRect[]): void {
    const { offsetWidth, offsetHeight } = this.label;
    this.size = { x: offsetWidth + GAP_PX, y: offsetHeight + GAP_PX };
    const grown = ({ left, right, top, bottom }: DOMRect, sign: number): Box => {
      const [x, y] = [sign * (offsetWidth / 2 + GAP_PX), sign * (offsetHeight / 2 + GAP_PX)];
      return {
        left: left - x - innerWidth / 2,
        right: right + x - innerWidth / 2,
        top: top - y - innerHeight / 2,
        bottom: bottom + y - innerHeight / 2,
      };
    };
    this.screen = grown(screen, -1);
    this.panels = panels.map((box) => grown(box, 1));
  }
}

export class Markers {
  private readonly landmarks: readonly Post[];
  private areas: readonly Post[] = [];
  private areasShown = "[]";
  private readonly panels = Array.from(
    document.querySelectorAll("#hud .panel:not(#toast), #tools"),
  );
  private readonly spot = new Vector3();

  constructor(
    { base, spawns }: GameMap,
    private readonly camera: PerspectiveCamera,
  ) {
    this.landmarks = [
      ...frontsOf(spawns).map((at) => new Post("enemy", "Enemy", at, ABOVE_SPAWN_M)),
      new Post("base", "Base", base, ABOVE_BASE_M), // last, so that it lies on top
    ];
    element("#markers").append(...this.landmarks.map(({ label }) => label));
    const layout = new ResizeObserver(this.layOut);
    for (const part of [element("#hud"), ...this.panels]) layout.observe(part);
  }

  showAreas(areas: readonly Area[]): void {
    const labelled = areas.filter(({ label }) => label !== "");
    if (JSON.stringify(labelled) === this.areasShown) return;
    this.areasShown = JSON.stringify(labelled);
    for (const { label } of this.areas) label.remove();
    this.areas = labelled.map(({ label, at, radiusM, colour }) => {
      const aboveM = ABOVE_AREA_M + Math.min(radiusM, MOST_RISE_M);
      const post = new Post("area", label, at, aboveM, labelled.length <= MOST_POINTING_AREAS);
      post.label.style.setProperty("--area", cssColour(colour));
      return post;
    });
    element("#markers").prepend(...this.areas.map(({ label }) => label));
    this.layOut();
  }

  update(): void {
    const placed: Pixel[] = [];
    let widest = 0;
    for (const post of [...this.landmarks, ...this.areas]) {
      const { label, foot, head, screen, panels, size } = post;
      const inSight = shareInTheOpen(this.pixelOf(foot), screen, panels) === 1;
      const shown = inSight || post.pointsTheWay;
      // It keeps its size, to be measured.
      label.style.visibility = shown ? "" : "hidden";
      if (!shown) continue;
      // An area's label must stay on its ring, even if there is no room above it.
      const rises =
        inSight && (!post.staysPut || shareInTheOpen(this.pixelOf(head), screen, panels) === 1);
      const spot = this.pixelOf(rises ? head : foot);
      const share = shareInTheOpen(spot, screen, panels);
      const bearing = inSight ? Math.PI : Math.atan2(spot.x, -spot.y);
      const apart = { x: (size.x + widest) / 2, y: size.y };
      const place = inSight && post.staysPut ? below : clearOf;
      const at = place(placed, spot.multiplyScalar(share), apart);
      placed.push(at);
      widest = Math.max(widest, size.x);
      label.style.left = `calc(50% + ${at.x.toFixed(1)}px)`;
      label.style.top = `calc(50% + ${at.y.toFixed(1)}px)`;
      label.style.setProperty("--bearing", `${bearing}rad`);
    }
  }

  private readonly layOut = (): void => {
    const screen = element("#hud").getBoundingClientRect();
    const panels = this.panels
      .map((panel) => panel.getBoundingClientRect())
      .filter(({ width }) => width > 0);
    for (const post of [...this.landmarks, ...this.areas]) post.measure(screen, panels);
    this.update();
  };

  /** What is behind the camera is treated as barely in front, so it keeps its direction. */
  private pixelOf(point: Vector3): Vector3 {
    const { camera, spot } = this;
    spot.copy(point).applyMatrix4(camera.matrixWorldInverse);
    spot.setZ(Math.min(spot.z, -0.01)).applyMatrix4(camera.projectionMatrix);
    return spot.set((spot.x * innerWidth) / 2, (-spot.y * innerHeight) / 2, 0);
  }
}
