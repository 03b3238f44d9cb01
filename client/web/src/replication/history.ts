// The last few poses of every entity, by id rather than by region. That is what hides hand-overs:
// whichever stream shows an entity next, at whatever rate, continues the same track.

import { blend, POSE } from "./pose";

/** How many snapshots are kept: enough to play on smoothly from where a stall began. A power of two. */
export const DEPTH = 16;
/** Set in a look, above its health, kind and role. */
export const IS_BODY = 1 << 24;

const FOREVER = 0xffffffff;
/** A soldier turns only when its smoothed stride is longer, so that a jam does not flicker. */
const LEAST_STRIDE_M = 0.03;
const STRIDE_SMOOTHING = 0.4;

/** Every slot's look and pose at one snapshot. */
export interface Layer {
  look: Uint32Array;
  pose: Float32Array;
}

function grown<T extends Uint32Array | Float32Array>(array: T, larger: T): T {
  larger.set(array);
  return larger;
}

/** Times here count snapshots, not ticks. An entity's track lives in a slot. */
export class History {
  /** The snapshot being applied, or the last one. */
  now = 0;
  slots = 0;
  id = new Uint32Array(0);
  /** The snapshot of the latest pose. */
  last = new Uint32Array(0);
  private first = new Uint32Array(0);
  /** The snapshot at which the last table let go of it. */
  private until = new Uint32Array(0);
  private holders = new Uint32Array(0);
  private stride = new Float32Array(0);
  private readonly layers: Layer[] = Array.from({ length: DEPTH }, () => ({
    look: new Uint32Array(0),
    pose: new Float32Array(0),
  }));
  private readonly slotById = new Map<number, number>();
  private readonly free: number[] = [];
  private readonly gapStart = new Float32Array(POSE);
  private readonly gapEnd = new Float32Array(POSE);
  private lastBeat = 0;
  private awaitsSlowStreams = false;

  layer(snapshot: number): Layer {
    return this.layers[snapshot & (DEPTH - 1)];
  }

  /** One that has left since the last beat may yet turn up in a slow stream, so it stays on show. */
  shows(slot: number, snapshot: number): boolean {
    const until = this.until[slot];
    if (snapshot < this.first[slot]) return false;
    return snapshot < until || (this.awaitsSlowStreams && until > this.lastBeat);
  }

  /** A table has gained this entity. Its track continues if it was held since the last beat. */
  acquire(id: number): number {
    let slot = this.slotById.get(id);
    if (slot === undefined || this.until[slot] <= this.lastBeat) {
      slot = this.free.pop() ?? this.addSlot();
      this.slotById.set(id, slot);
      this.id[slot] = id;
      this.first[slot] = this.last[slot] = this.now;
      this.stride.fill(0, slot * 2, slot * 2 + 2);
    }
    this.holders[slot]++;
    this.until[slot] = FOREVER;
    return slot;
  }

  /** Its latest look, for some snapshots after it has gone. */
  lookOf(id: number): number | undefined {
    const slot = this.slotById.get(id);
    return slot === undefined ? undefined : this.layer(this.last[slot]).look[slot];
  }

  release(slot: number): void {
    if (--this.holders[slot] === 0) this.until[slot] = this.now;
  }

  /** Notes where an entity is now. A soldier's heading is worked out here. */
  record(slot: number, look: number, pose: Float32Array): void {
    const last = this.last[slot];
    const before = this.layer(last);
    const continues = last < this.now && ((before.look[slot] ^ look) & IS_BODY) === 0;
    if ((look & IS_BODY) === 0) pose[3] = continues ? this.steer(slot, pose) : 0;
    if (this.now - last > 1) this.fillGap(slot, continues ? pose : null);

    const layer = this.layer(this.now);
    layer.look[slot] = look;
    const size = (look & IS_BODY) === 0 ? 4 : POSE;
    for (let i = 0; i < size; i++) layer.pose[slot * POSE + i] = pose[i];
    this.last[slot] = this.now;
  }

  /** Ends a snapshot. On a beat, it frees the slots of those that have been gone for long. */
  settle(beat: boolean, followsSlowStreams: boolean): void {
    this.awaitsSlowStreams = followsSlowStreams;
    if (!beat) return;
    this.lastBeat = this.now;
    for (let slot = 0; slot < this.slots; slot++) {
      if (this.until[slot] + DEPTH > this.now || this.first[slot] === FOREVER) continue;
      if (this.slotById.get(this.id[slot]) === slot) this.slotById.delete(this.id[slot]);
      this.first[slot] = FOREVER;
      this.free.push(slot);
    }
  }

  private steer(slot: number, pose: Float32Array): number {
    const last = this.last[slot];
    const before = this.layer(last).pose;
    const at = slot * POSE;
    const isFirstStride = last === this.first[slot];
    const weight = isFirstStride ? 1 : STRIDE_SMOOTHING;
    const scale = weight / (this.now - last);
    const x = this.stride[slot * 2] * (1 - weight) + (pose[0] - before[at]) * scale;
    const z = this.stride[slot * 2 + 1] * (1 - weight) + (pose[2] - before[at + 2]) * scale;
    this.stride[slot * 2] = x;
    this.stride[slot * 2 + 1] = z;
    if (x * x + z * z < LEAST_STRIDE_M * LEAST_STRIDE_M) return before[at + 3];
    const heading = Math.atan2(x, z);
    if (isFirstStride) before[at + 3] = heading;
    return heading;
  }

  /** Fills the snapshots since the latest pose: on the way to `next`, or else standing still. */
  private fillGap(slot: number, next: Float32Array | null): void {
    const { gapStart, gapEnd, now } = this;
    const last = this.last[slot];
    const before = this.layer(last);
    const look = before.look[slot];
    for (let i = 0; i < POSE; i++) {
      gapStart[i] = before.pose[slot * POSE + i];
      gapEnd[i] = next === null ? gapStart[i] : next[i];
    }
    for (let snapshot = Math.max(last + 1, now - DEPTH + 1); snapshot < now; snapshot++) {
      const layer = this.layer(snapshot);
      const share = (snapshot - last) / (now - last);
      layer.look[slot] = look;
      blend(layer.pose, slot * POSE, gapStart, gapEnd, 0, share, (look & IS_BODY) !== 0);
    }
  }

  private addSlot(): number {
    if (this.slots === this.id.length) {
      const capacity = Math.max(256, this.slots * 2);
      this.id = grown(this.id, new Uint32Array(capacity));
      this.first = grown(this.first, new Uint32Array(capacity));
      this.last = grown(this.last, new Uint32Array(capacity));
      this.until = grown(this.until, new Uint32Array(capacity));
      this.holders = grown(this.holders, new Uint32Array(capacity));
      this.stride = grown(this.stride, new Float32Array(capacity * 2));
      for (const layer of this.layers) {
        layer.look = grown(layer.look, new Uint32Array(capacity));
        layer.pose = grown(layer.pose, new Float32Array(capacity * POSE));
      }
    }
    return this.slots++;
  }
}
