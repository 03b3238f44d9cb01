// Caches the reel that is playing, and prefetches the next.
import type { Reel } from "./reel";

export class ReelCache {
  /** Null while it is on its way. */
  private readonly reels = new Map<number, Reel | null>();
  private loading = 0;

  /** `load` deals with its own faults: it tries again, or never resolves. */
  constructor(
    private readonly count: number,
    private readonly load: (index: number) => Promise<Reel>,
  ) {}

  /** Null until it has come. Ask again. */
  take(index: number): Reel | null {
    for (const held of this.reels.keys()) {
      if (held !== index && held !== index + 1) this.reels.delete(held);
    }
    this.request(index);
    const reel = this.reels.get(index) ?? null;
    if (reel && index + 1 < this.count) this.request(index + 1);
    return reel;
  }

  /** At most two at a time, so that a drag along the seek bar does not ask for every reel. */
  private request(index: number): void {
    if (this.reels.has(index) || this.loading >= 2) return;
    this.reels.set(index, null);
    this.loading++;
    void this.load(index).then((reel) => {
      this.loading--;
      if (this.reels.has(index)) this.reels.set(index, reel);
    });
  }
}
