// Stores the tokens with which this browser returns to its seats.
//
// A tab keeps its own in its own storage, which is what makes two tabs two players. It also files
// each in the browser's storage under a lease, and a new tab takes one whose lease has run out.
import type { Store } from "../settings";

const PREFIX = "redoubt.seat.1.";
export const RENEW_MS = 10_000;
/** A hidden tab's timers may fire only once a minute. */
export const LEASE_MS = 90_000;
export const KEPT_MS = 7 * 24 * 3600_000;

export class SeatTokens {
  private held: { readonly matchId: string; readonly token: string } | null = null;

  constructor(
    private readonly tab: Store,
    private readonly browser: Store,
    private readonly nowMs: () => number,
  ) {
    for (const key of browser.keys()) {
      const stale = key.startsWith(PREFIX) && !(this.leaseEndMs(key) + KEPT_MS > nowMs());
      if (stale) browser.remove(key);
    }
  }

  /** Takes this tab's seat in the match, or else the one left last. "" if there is neither. */
  claim(matchId: string): string {
    const token = this.tab.get(keyOf(matchId)) ?? this.vacant(matchId);
    this.hold(matchId, token);
    return token;
  }

  hold(matchId: string, token: string): void {
    if (token === "") return;
    // The server has exchanged the token that was held, so no other tab should try that one.
    if (this.held?.token !== token) this.forget();
    this.held = { matchId, token };
    this.tab.set(keyOf(matchId), token);
    this.renew();
  }

  /** Files the held token under the rematch too, for this tab or for a new one. */
  carryInto(rematchId: string): void {
    const key = keyOf(rematchId);
    if (!this.held || this.tab.get(key) !== null) return;
    const { token } = this.held;
    this.tab.set(key, token);
    if (this.browser.get(key + token) === null) this.browser.set(key + token, String(this.nowMs()));
  }

  /** Whether `claim` would find a token. */
  has(matchId: string): boolean {
    return (this.tab.get(keyOf(matchId)) ?? this.vacant(matchId)) !== "";
  }

  /** The token that this browser used last in any other match and has not in this one, or "". */
  latestOutside(matchId: string): string {
    const isHere = (token: string) => this.browser.get(keyOf(matchId) + token) !== null;
    return this.latest((key) => key.startsWith(PREFIX) && !isHere(tokenIn(key)));
  }

  /** Call it every RENEW_MS. */
  renew(): void {
    this.leaseUntil(this.nowMs() + LEASE_MS);
  }

  /** Leaves the seat to whichever tab opens the match next. */
  release(): void {
    this.leaseUntil(this.nowMs());
    this.held = null;
  }

  /** Another tab has taken the seat, and the lease with it. */
  yield(): void {
    this.held = null;
  }

  forget(): void {
    if (!this.held) return;
    this.tab.remove(keyOf(this.held.matchId));
    this.browser.remove(keyOf(this.held.matchId) + this.held.token);
    this.held = null;
  }

  private vacant(matchId: string): string {
    const start = keyOf(matchId);
    return this.latest((key) => key.startsWith(start) && this.leaseEndMs(key) <= this.nowMs());
  }

  /** Of the browser's entries that pass the test, the token whose lease ends last. */
  private latest(test: (key: string) => boolean): string {
    const key = this.browser
      .keys()
      .filter(test)
      .sort((a, b) => this.leaseEndMs(a) - this.leaseEndMs(b))
      .at(-1);
    return tokenIn(key ?? "");
  }

  private leaseUntil(endMs: number): void {
    if (this.held) this.browser.set(keyOf(this.held.matchId) + this.held.token, String(endMs));
  }

  private leaseEndMs(key: string): number {
    return Number(this.browser.get(key));
  }
}

/** The server takes a match's id in any letter case. */
function keyOf(matchId: string): string {
  return `${PREFIX}${encodeURIComponent(matchId.toLowerCase())}/`;
}

function tokenIn(key: string): string {
  return key.slice(key.indexOf("/") + 1);
}
