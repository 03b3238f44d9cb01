// Which of the server's announcements to show. It repeats those that stand after each Welcome.
import type { Notice } from "redoubt-client";
import type { Store } from "../settings";
import { minutes } from "./format";

const PREFIX = "redoubt.dismissed.1.";
/** As long as the server repeats an announcement. */
const STANDS_MS = 15 * 60_000;
/** The part of a drain's text that is kept up to date. */
const TIME_LEFT = /within \d+ seconds?/;

type Topic = "announcement" | "drain";

interface Shown {
  readonly text: string;
  /** When the announcement lapses, or the server stops. */
  readonly endMs: number;
}

export class Announcements {
  private readonly shown = new Map<Topic, Shown>();
  /** What this page has put in its chat last. */
  private lastInChat: string | null = null;
  /** For this page, in case storage is forbidden. */
  private readonly dismissals = new Map<Topic, string>();

  /** `tab` keeps what was dismissed over a reload. */
  constructor(
    private readonly tab: Store,
    private readonly nowMs: () => number,
  ) {}

  /** "" if there is none to show. */
  get announcementText(): string {
    return this.shown.get("announcement")?.text ?? "";
  }

  /** The server's warning, with the time that is left now. "" if there is none to show. */
  get drainText(): string {
    const drain = this.shown.get("drain");
    if (!drain) return "";
    return drain.text.replace(TIME_LEFT, describeTimeLeft((drain.endMs - this.nowMs()) / 1000));
  }

  /** Returns whether it needs a line in the chat. A drain gets none, since its time would go stale. */
  receive({ text, earlier, stopsInS }: Pick<Notice, "text" | "earlier" | "stopsInS">): boolean {
    const topic = stopsInS === null ? "announcement" : "drain";
    if (earlier && this.wasDismissed(topic, text)) return false;
    this.dismissals.delete(topic);
    this.tab.remove(PREFIX + topic);
    const endMs = this.nowMs() + (stopsInS === null ? STANDS_MS : stopsInS * 1000);
    this.shown.set(topic, { text, endMs });
    if (topic === "drain" || (earlier && text === this.lastInChat)) return false;
    this.lastInChat = text;
    return true;
  }

  dismiss(topic: Topic): void {
    const shown = this.shown.get(topic);
    if (!shown) return;
    this.shown.delete(topic);
    const record = new URLSearchParams({ text: shown.text, end: String(shown.endMs) }).toString();
    this.dismissals.set(topic, record);
    this.tab.set(PREFIX + topic, record);
  }

  /** The server has stopped, which may be before its time was up. */
  endCountdown(): void {
    const drain = this.shown.get("drain");
    if (drain) this.shown.set("drain", { ...drain, endMs: this.nowMs() });
  }

  clearDrain(): void {
    this.shown.delete("drain");
  }

  clear(): void {
    this.shown.clear();
  }

  private wasDismissed(topic: Topic, text: string): boolean {
    const stored = this.dismissals.get(topic) ?? this.tab.get(PREFIX + topic);
    const record = new URLSearchParams(stored ?? "");
    // A server drains only once, though its text may name another time.
    const same = topic === "drain" || record.get("text") === text;
    return same && Number(record.get("end")) > this.nowMs();
  }
}

function describeTimeLeft(seconds: number): string {
  const whole = Math.ceil(seconds);
  if (whole <= 0) return "now";
  if (whole >= 60) return `within ${minutes(whole)}`;
  return whole === 1 ? "within 1 second" : `within ${whole} seconds`;
}
