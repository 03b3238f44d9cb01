// The names over the other players' cars.
import { NONE } from "redoubt-client";
import { type Camera, Vector3 } from "three";
import { element, fillIn, showRows } from "../../../engine/ui/dom";
import { applyPlayerColour } from "../../../engine/ui/profile";
import type { CarPose } from "../scene/cars";
import type { RallyState } from "../state";

const ABOVE_M = 2.1;
const SIGHT_M = 150;

export function showNameTags(
  state: RallyState,
  poses: ReadonlyMap<number, CarPose>,
  camera: Camera,
): void {
  const { followed } = state;
  const tags = state.status.standings.flatMap((standing) => {
    const position = poses.get(standing.car)?.position;
    if (!position || standing.seat === NONE || standing === followed) return [];
    const spot = new Vector3(0, ABOVE_M, 0).add(position).project(camera);
    const shows = Math.abs(spot.x) < 1 && Math.abs(spot.y) < 1 && Math.abs(spot.z) < 1;
    return shows && position.distanceTo(camera.position) < SIGHT_M ? [{ standing, spot }] : [];
  });
  showRows(element("#rally-tags"), "#rally-tag", tags, (tag, { standing, spot }) => {
    applyPlayerColour(tag, state.markOf(standing));
    fillIn(tag, { name: state.nameOf(standing) });
    tag.style.left = `${50 + 50 * spot.x}%`;
    tag.style.top = `${50 - 50 * spot.y}%`;
  });
}
