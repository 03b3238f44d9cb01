// The last few poses of every entity, by id rather than by region. That is what hides hand-overs:
// whichever stream shows an entity next, at whatever rate, continues the same track.

import { blendRotations, headingOf, wrapped } from "./pose";

/** How many snapshots are kept: enough to play on smoothly from where a stall began. A power of two. */
export const DEPTH = 16;
/** Set in a look, above its health, kind and role. */
export const IS_BODY = 1 << 24;

const FOREVER = 0xffffffff;
/** An agent turns only when its smoothed stride is longer, so that a jam does not flicker. */
const LEAST_STRIDE_M = 0.03;
const STRIDE_SMOOTHING = 0.4;

/** Every slot's look and pose at one snapshot. */
export interface Layer {
  look: Uint32Array;
  /** x, y, z and an agent's heading: all that an agent needs, packed to spare the cache. */
  stance: Float32Array;
  /** A body's quaternion. */
  rotation: Float32Array;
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
    stance: new Float32Array(0),
    rotation: new Float32Array(0),
  }));
  private readonly slotById = new Map<number, number>();
  private readonly free: number[] = [];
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

  /** Notes an entity's pose now. An agent's heading is worked out here. */
  record(slot: number, look: number, pose: Float32Array): void {
    const { now } = this;
    const at = slot * 4;
    const last = this.last[slot];
    const isBody = (look & IS_BODY) !== 0;
    const continues = last < now && ((this.layer(last).look[slot] ^ look) & IS_BODY) === 0;
    // After a whole history's gap, its last pose is in the layer that is about to be written.
    const since = last > now - DEPTH ? last : this.carryForward(slot, now - DEPTH + 1);

    const layer = this.layer(now);
    const { stance } = layer;
    layer.look[slot] = look;
    stance[at] = pose[0];
    stance[at + 1] = pose[1];
    stance[at + 2] = pose[2];
    stance[at + 3] = 0;
    if (isBody) for (let i = 0; i < 4; i++) layer.rotation[at + i] = pose[3 + i];
    else if (continues) this.steer(slot, since, stance);
    if (now - since > 1) this.fillGap(slot, since, continues ? layer : this.layer(since));
    this.last[slot] = now;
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

  /** Turns an agent the way that it has come since that snapshot. */
  private steer(slot: number, since: number, stance: Float32Array): void {
    const { stride } = this;
    const before = this.layer(since).stance;
    const at = slot * 4;
    const isFirstStride = since === this.first[slot];
    const weight = isFirstStride ? 1 : STRIDE_SMOOTHING;
    const scale = weight / (this.now - since);
    const x = stride[slot * 2] * (1 - weight) + (stance[at] - before[at]) * scale;
    const z = stride[slot * 2 + 1] * (1 - weight) + (stance[at + 2] - before[at + 2]) * scale;
    stride[slot * 2] = x;
    stride[slot * 2 + 1] = z;
    const walks = x * x + z * z >= LEAST_STRIDE_M * LEAST_STRIDE_M;
    stance[at + 3] = walks ? headingOf(x, z) : before[at + 3];
    if (isFirstStride) before[at + 3] = stance[at + 3];
  }

  /** Fills the snapshots between that one and now, on the way to the pose in `to`. */
  private fillGap(slot: number, since: number, to: Layer): void {
    const from = this.layer(since);
    const look = from.look[slot];
    const start = from.stance;
    const end = to.stance;
    const at = slot * 4;
    for (let snapshot = since + 1; snapshot < this.now; snapshot++) {
      const layer = this.layer(snapshot);
      const { stance, rotation } = layer;
      const share = (snapshot - since) / (this.now - since);
      layer.look[slot] = look;
      for (let i = at; i < at + 3; i++) stance[i] = start[i] + (end[i] - start[i]) * share;
      stance[at + 3] = wrapped(start[at + 3] + wrapped(end[at + 3] - start[at + 3]) * share);
      if (look & IS_BODY) blendRotations(rotation, at, from.rotation, to.rotation, at, share);
    }
  }

  /** Copies the latest pose to a later snapshot, and returns that. */
  private carryForward(slot: number, snapshot: number): number {
    const [from, to] = [this.layer(this.last[slot]), this.layer(snapshot)];
    const at = slot * 4;
    to.look[slot] = from.look[slot];
    to.stance.set(from.stance.subarray(at, at + 4), at);
    to.rotation.set(from.rotation.subarray(at, at + 4), at);
    return snapshot;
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
        layer.stance = grown(layer.stance, new Float32Array(capacity * 4));
        layer.rotation = grown(layer.rotation, new Float32Array(capacity * 4));
      }
    }
    return this.slots++;
  }
}
