// Fetches the server's views every two seconds, and marks those that it could not get as stale.
import { element, setText } from "../src/engine/ui/dom";
import { ask, hasToken, Refusal } from "./api";
import { showError } from "./text";

const REFRESH_MS = 2000;
const UNAUTHORIZED = 401;

export interface View {
  /** The command that fetches it, which is also the id of the element that shows it. */
  readonly name: string;
  readonly show: (answer: never) => void;
}

export class Poller {
  private readonly fetchedAt = new Map<View, Date>();
  private round = 0;
  private timer: number | undefined;

  /** The rest are asked for only when `first` has been answered. */
  constructor(
    private readonly first: View,
    private readonly rest: readonly View[],
    private readonly onBadToken: (refusal: Refusal) => void,
  ) {
    document.addEventListener("visibilitychange", this.refresh);
  }

  /** Starts a round now. The answers to an earlier one are then ignored, since they are older. */
  readonly refresh = (): void => {
    const round = ++this.round;
    clearTimeout(this.timer);
    if (!hasToken()) element("#outage").hidden = true;
    else if (!document.hidden) void this.poll(round);
  };

  private async poll(round: number): Promise<void> {
    const stale = new Set([this.first, ...this.rest]);
    const faults: unknown[] = [];
    const update = async (view: View) => {
      try {
        const answer = await ask<never>(view.name);
        if (round !== this.round) return;
        view.show(answer);
        this.fetchedAt.set(view, new Date());
        stale.delete(view);
      } catch (error) {
        faults.push(error);
      }
    };
    await update(this.first);
    if (!stale.has(this.first)) await Promise.all(this.rest.map(update));
    if (round !== this.round) return;

    const [fault] = faults;
    if (fault instanceof Refusal && fault.status === UNAUTHORIZED) {
      this.onBadToken(fault);
      return;
    }
    this.timer = window.setTimeout(this.refresh, REFRESH_MS);
    this.markStale(stale, fault);
  }

  private markStale(stale: ReadonlySet<View>, fault: unknown): void {
    for (const view of [this.first, ...this.rest]) {
      element(`#${view.name}`).classList.toggle("stale", stale.has(view));
    }
    const banner = element("#outage");
    banner.hidden = stale.size === 0;
    if (banner.hidden) return;
    const times = [...stale].flatMap((view) => this.fetchedAt.get(view)?.getTime() ?? []);
    const since = new Date(Math.min(...times)).toLocaleString();
    const age = times.length > 0 ? ` The dimmed figures are stale, from ${since}.` : "";
    setText(banner, `${showError(fault)}${age} Trying again…`);
  }
}
