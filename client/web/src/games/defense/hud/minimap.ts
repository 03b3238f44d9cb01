// The whole map in a corner, with the camera's outline and the pings. A press moves the camera.
import type { GameMap, Point } from "redoubt-client";
import { Vector3 } from "three";
import { find } from "../../../engine/ui/dom";
import type { CameraRig } from "../scene/camera_rig";

const PERIOD_S = 0.1;
const PING_S = 4;
const PING_RADIUS_PX = 24;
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

  draw(nowS: number): void {
    const { canvas, pen, corner } = this;
    if (!pen || nowS - this.drawnS < PERIOD_S) return;
    this.drawnS = nowS;
    const picture = this.picture();
    if (canvas.width !== picture.width) canvas.width = picture.width;
    if (canvas.height !== picture.height) canvas.height = picture.height;
    const perM = picture.width / this.map.sizeX;
    pen.putImageData(picture, 0, 0);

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
}
