// The round trip, the frame rate, and how long each stage of the server's tick takes.
import type { Diagnostics, Echo, Uplink } from "redoubt-client";
import { element, fillIn, onClick, setPressed, showRows } from "./dom";
import { count } from "./format";

const PERIOD_MS = 1000;

export class DiagnosticsPanel {
  private readonly root = element("#diagnostics");
  private frames = 0;
  private sinceMs = 0;

  constructor(
    private readonly connection: Uplink,
    private readonly tickBudgetMs: number,
    onToggle: (open: boolean) => void,
  ) {
    onClick("#inspect", () => {
      this.root.hidden = this.open;
      setPressed(element("#inspect"), this.open);
      connection.inspect(this.open);
      if (this.open) this.restart();
      onToggle(this.open);
    });
  }

  get open(): boolean {
    return !this.root.hidden;
  }

  countFrame(): void {
    if (!this.open) return;
    this.frames++;
    const spanMs = performance.now() - this.sinceMs;
    if (spanMs < PERIOD_MS) return;
    fillIn(this.root, { frames: Math.round((1000 * this.frames) / spanMs) });
    this.restart();
  }

  /** The token is when it was sent. */
  showEcho({ token }: Echo): void {
    fillIn(this.root, { trip: `${(Math.floor(performance.now()) - token) >>> 0} ms` });
  }

  showStages({ tickMs, stages }: Diagnostics): void {
    fillIn(this.root, { tick: `${tickMs.toFixed(2)} of ${this.tickBudgetMs.toFixed(0)} ms` });
    const longestMs = Math.max(tickMs, ...stages.map(({ ms }) => ms));
    showRows(element("ul", this.root), "#stage-time", stages, (row, { name, ms }) => {
      fillIn(row, { name, time: `${count(Math.round(ms * 1000))} µs` });
      row.style.setProperty("--full", String(ms > 0 ? ms / longestMs : 0));
    });
  }

  private restart(): void {
    this.frames = 0;
    this.sinceMs = performance.now();
    this.connection.echo(this.sinceMs >>> 0);
  }
}
