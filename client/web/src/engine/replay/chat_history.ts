// What had been said by each moment of a replay, so that the chat can follow a seek.
import { type Notice, NoticeKind, type Roster } from "redoubt-client";
import { MAX_LINES } from "../ui/chat";
import { MessageLimit } from "../ui/message_limit";
import type { Reel } from "./reel";
import type { Position } from "./replay_player";

/** So many reels before a seek's target are fetched for their chat. Each is ten seconds long. */
const LOOK_BACK_REELS = 6;

export interface ChatLine {
  readonly notice: Notice;
  /** The speaker's at the time. Someone else may have their seat later. */
  readonly colour: number | undefined;
  /** The place of the notice in its reel. */
  readonly cursor: number;
}

export interface ChatDisplay {
  /** Null during a seek. */
  position(): Position | null;
  /** Replaces all of the chat's lines. */
  show(lines: readonly ChatLine[]): void;
}

export class ChatHistory {
  private readonly byReel = new Map<number, readonly ChatLine[]>();
  private fetching = false;

  constructor(
    private readonly load: (reel: number) => Promise<Reel>,
    private readonly display: ChatDisplay,
  ) {}

  /** Call it with each reel that is fetched for playing. */
  record(number: number, reel: Reel): void {
    const lines: ChatLine[] = [];
    let seats: Roster["seats"] = [];
    let tick = 0;
    const limit = new MessageLimit();
    reel.forEach((message, cursor) => {
      if (message.type === "roster") seats = message.seats;
      if (message.type === "snapshot") tick = message.tick;
      if (message.type !== "notice" || message.text === "") return;
      if (message.kind === NoticeKind.Message && !limit.admits(tick)) return;
      const colour = seats.find(({ player }) => player === message.player)?.colour;
      lines.push({ notice: message, colour, cursor });
    });
    this.byReel.set(number, lines);
  }

  /** Call it after a seek. It shows the lines that are known, and more as earlier reels arrive. */
  restore(): void {
    this.show();
    if (!this.fetching) void this.lookBack();
  }

  private show(): void {
    const position = this.display.position();
    if (position) this.display.show(this.before(position).lines);
  }

  /** It stops at the first reel that is `missing`, so that the lines have no gap among them. */
  private before({ reel, cursor }: Position): { lines: ChatLine[]; missing: number | null } {
    let lines = (this.byReel.get(reel) ?? []).filter((line) => line.cursor < cursor);
    for (let number = reel - 1; number >= 0 && lines.length < MAX_LINES; number--) {
      const earlier = this.byReel.get(number);
      if (!earlier) return { lines, missing: number };
      lines = [...earlier, ...lines];
    }
    return { lines: lines.slice(-MAX_LINES), missing: null };
  }

  private async lookBack(): Promise<void> {
    this.fetching = true;
    for (let position; (position = this.display.position());) {
      const { lines, missing } = this.before(position);
      if (missing === null || missing < position.reel - LOOK_BACK_REELS) break;
      // A damaged reel is reported if it is played. It need not stop a later part from playing.
      this.record(missing, await this.load(missing).catch(() => []));
      if (this.before(position).lines.length > lines.length) this.show();
    }
    this.fetching = false;
  }
}
