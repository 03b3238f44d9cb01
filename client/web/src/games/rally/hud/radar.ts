// The radar dial. The way that the camera looks is up, and what is out of range sits on the rim.
import type { Point } from "redoubt-client";
import { cssColour } from "../../../engine/render/palette";
import { find } from "../../../engine/ui/dom";

const RANGE_M = 110;
const SIDE = 240;
const RIM = SIDE / 2 - 14;

export interface Mark {
  readonly x: number;
  readonly z: number;
  readonly colour: number;
  readonly shape: "car" | "flag" | "home";
}

/** Where a place is on a dial of radius 1, with x to the right and y down. */
export function dialPosition(
  mark: Pick<Mark, "x" | "z">,
  centre: Point,
  yaw: number,
): [x: number, y: number] {
  const [east, south] = [mark.x - centre.x, mark.z - centre.z];
  const scale = 1 / Math.max(RANGE_M, Math.hypot(east, south));
  const ahead = east * Math.sin(yaw) + south * Math.cos(yaw);
  const right = south * Math.sin(yaw) - east * Math.cos(yaw);
  return [right * scale, -ahead * scale];
}

export class Radar {
  private readonly pen: CanvasRenderingContext2D | null;

  constructor() {
    const canvas = find("#rally-radar", HTMLCanvasElement);
    canvas.width = canvas.height = SIDE;
    this.pen = canvas.getContext("2d");
    this.pen?.translate(SIDE / 2, SIDE / 2);
  }

  /** Later marks cover earlier ones. */
  draw(marks: readonly Mark[], centre: Point, yaw: number): void {
    const { pen } = this;
    if (!pen) return;
    pen.clearRect(-SIDE / 2, -SIDE / 2, SIDE, SIDE);
    pen.lineWidth = 1.5;
    pen.strokeStyle = "#ffffff30";
    pen.stroke(new Path2D(`M0 ${-RIM}V${RIM}M${-RIM} 0H${RIM}`));
    for (const radius of [RIM / 2, RIM]) pen.stroke(circle(0, 0, radius));
    for (const mark of marks) {
      const [x, y] = dialPosition(mark, centre, yaw).map((share) => share * RIM);
      pen.fillStyle = pen.strokeStyle = cssColour(mark.colour);
      pen.lineWidth = 4;
      if (mark.shape === "home") pen.stroke(circle(x, y, 10));
      else if (mark.shape === "flag") pen.fill(new Path2D(`M${x - 5} ${y + 10}v-21l17 7l-13 6v8z`));
      else if (Math.hypot(x, y) < RIM - 1) pen.fill(circle(x, y, 5));
    }
    pen.fillStyle = "white";
    pen.fill(new Path2D("M0 -10L8 9L0 5L-8 9z"));
  }
}

function circle(x: number, y: number, radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
