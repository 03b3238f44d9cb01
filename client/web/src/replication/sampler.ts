// Turns the history into the columns that the renderer draws, at any moment between snapshots.

import { DEPTH, type History, IS_BODY } from "./history";
import { blend, POSE } from "./pose";
import type { Bodies, Enemies } from "./types";

function columns(capacity: number, isBody: boolean) {
  return {
    count: 0,
    id: new Uint32Array(capacity),
    role: new Uint8Array(capacity),
    kind: new Uint8Array(capacity),
    health: new Float32Array(capacity),
    position: new Float32Array(capacity * 3),
    heading: new Float32Array(isBody ? 0 : capacity),
    rotation: new Float32Array(isBody ? capacity * 4 : 0),
  };
}

/** Samples the entities of one form: those on foot, or rigid bodies. */
export class Sampler {
  private out: ReturnType<typeof columns>;
  private readonly pose = new Float32Array(POSE);

  constructor(private readonly isBody: boolean) {
    this.out = columns(0, isBody);
  }

  /** `time` counts snapshots. One outside the history is taken as its nearer end. */
  at(history: History, time: number): Enemies & Bodies {
    const { isBody, pose } = this;
    if (this.out.id.length < history.slots) this.out = columns(history.id.length, isBody);
    const { out } = this;
    const oldest = Math.max(0, history.now - DEPTH + 1);
    const clamped = time < history.now ? Math.max(time, oldest) : history.now;
    const snapshot = Math.floor(clamped);
    const next = history.layer(snapshot + 1);
    const form = isBody ? IS_BODY : 0;

    let count = 0;
    for (let slot = 0; slot < history.slots; slot++) {
      if (!history.shows(slot, snapshot)) continue;
      const last = history.last[slot];
      const from = history.layer(Math.min(snapshot, last));
      const look = from.look[slot];
      if ((look & IS_BODY) !== form) continue;
      const to = snapshot < last && (next.look[slot] & IS_BODY) === form ? next : from;
      blend(pose, 0, from.pose, to.pose, slot * POSE, clamped - snapshot, isBody);

      out.id[count] = history.id[slot];
      out.health[count] = (look & 255) / 255;
      out.kind[count] = look >>> 8;
      out.role[count] = look >>> 16;
      for (let i = 0; i < 3; i++) out.position[count * 3 + i] = pose[i];
      if (isBody) for (let i = 0; i < 4; i++) out.rotation[count * 4 + i] = pose[3 + i];
      else out.heading[count] = pose[3];
      count++;
    }
    out.count = count;
    return out;
  }
}
