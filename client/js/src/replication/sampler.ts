// Turns the history into the columns that the renderer draws, at any moment between snapshots.

import { DEPTH, type History, IS_BODY } from "./history";
import { blendRotations, wrapped } from "./pose";
import type { Agents, Bodies } from "./types";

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

/** Samples the entities of one form: agents, or rigid bodies. */
export class Sampler {
  private out: ReturnType<typeof columns>;

  constructor(private readonly isBody: boolean) {
    this.out = columns(0, isBody);
  }

  /** `time` counts snapshots. One outside the history is taken as its nearer end. */
  at(history: History, time: number): Agents & Bodies {
    const { isBody } = this;
    if (this.out.id.length < history.slots) this.out = columns(history.id.length, isBody);
    const { out } = this;
    const oldest = Math.max(0, history.now - DEPTH + 1);
    const clamped = time < history.now ? Math.max(time, oldest) : history.now;
    const snapshot = Math.floor(clamped);
    const share = clamped - snapshot;
    const here = history.layer(snapshot);
    const next = history.layer(snapshot + 1);
    const form = isBody ? IS_BODY : 0;
    const { id, health, kind, role, position, heading, rotation } = out;

    let count = 0;
    for (let slot = 0; slot < history.slots; slot++) {
      if (!history.shows(slot, snapshot)) continue;
      const last = history.last[slot];
      const layer = last < snapshot ? history.layer(last) : here;
      const look = layer.look[slot];
      if ((look & IS_BODY) !== form) continue;
      const toward = snapshot < last && (next.look[slot] & IS_BODY) === form ? next : layer;
      const from = layer.stance;
      const to = toward.stance;
      const at = slot * 4;

      id[count] = history.id[slot];
      health[count] = (look & 255) / 255;
      kind[count] = look >>> 8;
      role[count] = look >>> 16;
      position[count * 3] = from[at] + (to[at] - from[at]) * share;
      position[count * 3 + 1] = from[at + 1] + (to[at + 1] - from[at + 1]) * share;
      position[count * 3 + 2] = from[at + 2] + (to[at + 2] - from[at + 2]) * share;
      if (isBody) {
        blendRotations(rotation, count * 4, layer.rotation, toward.rotation, at, share);
      } else {
        heading[count] = wrapped(from[at + 3] + wrapped(to[at + 3] - from[at + 3]) * share);
      }
      count++;
    }
    out.count = count;
    return out;
  }
}
