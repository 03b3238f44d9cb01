// The whole map in a corner, with the areas, the camera's outline and the pings. A press moves the
// camera.
import type { GameMap, Point } from "redoubt-client";
import type { Area } from "redoubt-client/defense";
import { MathUtils, Vector3 } from "three";
import { cssColour } from "../../../engine/render/palette";
import { find } from "../../../engine/ui/dom";
import type { CameraRig } from "../scene/camera_rig";

const PERIOD_S = 0.1;
const PING_S = 4;
const PING_RADIUS_PX = 24;
/** These are in pixels of the page, which shows the canvas smaller than it is. */
const LEAST_AREA_RADIUS_PX = 4;
const LABEL_PX = 11;
const LEAST_WIDTH_FOR_LABELS_PX = 130;
/** With more areas than this, their labels would cover the map. */
const MOST_LABELS = 6;
const SCREEN_CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

export class MinimapPanel {
  private readonly canvas = find("#minimap", HTMLCanvasElement);
  private readonly pen = this.canvas.getContext("2d");
  private readonly corner = new Vector3();
  private pings: { at: Point; colour: string; sinceS: number }[] = [];
  private drawnS = -Infinity;

  constructor(
    private readonly map: GameMap,
    private readonly rig: CameraRig,
    private readonly picture: () => ImageData,
  ) {
    const { canvas } = this;
    const look = ({ offsetX, offsetY, pointerId }: PointerEvent) => {
      if (!canvas.hasPointerCapture(pointerId)) return;
      rig.shift(
        (offsetX / canvas.clientWidth) * map.sizeX - rig.focus.x,
        (offsetY / canvas.clientHeight) * map.sizeZ - rig.focus.z,
      );
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      look(event);
    });
    canvas.addEventListener("pointermove", look);
  }

  ping(at: Point, colour: string): void {
    this.pings.push({ at, colour, sinceS: performance.now() / 1000 });
  }

  draw(nowS: number, areas: readonly Area[]): void {
    const { canvas, pen, corner } = this;
    if (!pen || nowS - this.drawnS < PERIOD_S) return;
    this.drawnS = nowS;
    const picture = this.picture();
    if (canvas.width !== picture.width) canvas.width = picture.width;
    if (canvas.height !== picture.height) canvas.height = picture.height;
    const perM = picture.width / this.map.sizeX;
    pen.putImageData(picture, 0, 0);
    if (areas.length > 0) this.drawAreas(pen, areas, perM);

    pen.beginPath();
    for (const [x, y] of SCREEN_CORNERS) {
      this.rig.levelPoint(x, y, corner);
      pen.lineTo(corner.x * perM, corner.z * perM);
    }
    pen.closePath();
    pen.fillStyle = "#fff2";
    pen.fill();
    pen.lineWidth = 2;
    pen.strokeStyle = "#fffc";
    pen.stroke();

    this.pings = this.pings.filter(({ sinceS }) => nowS - sinceS < PING_S);
    pen.lineWidth = 4;
    for (const { at, colour, sinceS } of this.pings) {
      const radiusPx = PING_RADIUS_PX * (1 - ((nowS - sinceS) % 1));
      pen.beginPath();
      pen.arc(at.x * perM, at.z * perM, radiusPx, 0, 2 * Math.PI);
      pen.strokeStyle = colour;
      pen.stroke();
    }
  }

  private drawAreas(pen: CanvasRenderingContext2D, areas: readonly Area[], perM: number): void {
    const { width, height, clientWidth } = this.canvas;
    if (clientWidth === 0) return;
    const px = width / clientWidth;
    pen.lineWidth = 2 * px;
    const rings = areas.map(({ label, at, radiusM, colour }) => {
      const radius = Math.max(LEAST_AREA_RADIUS_PX * px, radiusM * perM);
      return { label, x: at.x * perM, y: at.z * perM, radius, colour: cssColour(colour) };
    });
    for (const { x, y, radius, colour } of rings) {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.strokeStyle = colour;
      pen.fillStyle = `${colour}40`;
      pen.fill();
      pen.stroke();
    }
    if (clientWidth < LEAST_WIDTH_FOR_LABELS_PX || areas.length > MOST_LABELS) return;

    const halfLine = (LABEL_PX * px) / 2;
    pen.font = `700 ${LABEL_PX * px}px system-ui, sans-serif`;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    pen.strokeStyle = "#000";
    pen.fillStyle = "#fff";
    for (const { label, x, y, radius } of rings) {
      const room = Math.min(width / 2, pen.measureText(label).width);
      const outwards = (y > height / 2 ? 1 : -1) * (radius + halfLine + 2 * px);
      const across = MathUtils.clamp(x, room / 2, width - room / 2);
      const down = MathUtils.clamp(y + outwards, halfLine, height - halfLine);
      pen.strokeText(label, across, down, room);
      pen.fillText(label, across, down, room);
    }
  }
}
