// Sends chat lines one at a time and in order. One that comes too fast for the server is tried again.
import type { Ask } from "redoubt-client";

export const MAX_WAITING_LINES = 10;

export interface ChatQueueListener {
  /** The lines that the server has not taken yet, oldest first. */
  onWaiting(lines: readonly string[]): void;
  onRefused(line: string, reason: string): void;
}

export class ChatQueue {
  private readonly lines: string[] = [];

  /** `pause` resolves when it is time for another try. */
  constructor(
    private readonly ask: Ask,
    private readonly pause: () => Promise<void>,
    private readonly listener: ChatQueueListener,
  ) {}

  /** Returns false, and does not take the line, if too many are waiting. */
  push(line: string): boolean {
    if (this.lines.length >= MAX_WAITING_LINES) return false;
    this.lines.push(line);
    this.listener.onWaiting(this.lines);
    if (this.lines.length === 1) void this.sendAll();
    return true;
  }

  private async sendAll(): Promise<void> {
    const { lines, listener } = this;
    while (lines.length > 0) {
      const text = lines[0];
      const { accepted, tooFast, reason } = await this.ask({ type: "chat", text });
      if (tooFast) {
        await this.pause();
        continue;
      }
      lines.shift();
      listener.onWaiting(lines);
      if (!accepted) listener.onRefused(text, reason);
    }
  }
}
