// The chat log, with the match's notices. Lines fade, and come back while the field is open.
import { type Ask, NONE, type Notice, NoticeKind } from "redoubt-client";
import type { Match } from "../match/match";
import { ChatQueue } from "../net/chat_queue";
import { cleanText } from "../settings";
import { copyOf, element, fillIn, find, onClick, showRows } from "./dom";
import { applyPlayerColour } from "./profile";
import { toast } from "./toast";

const MAX_CHARACTERS = 200;
export const MAX_LINES = 60;
/** By default, the server takes one line a second. */
const RETRY_MS = 1000;

export class Chat {
  private readonly log = element("#chat-log");
  private readonly field = find("#chat input", HTMLInputElement);

  constructor(
    private readonly match: Match,
    ask: Ask,
  ) {
    const { field } = this;
    const pause = () => new Promise<void>((resolve) => setTimeout(resolve, RETRY_MS));
    const queue = new ChatQueue(ask, pause, { onWaiting: showWaiting, onRefused: this.giveBack });
    const close = () => {
      field.hidden = true;
      this.log.scrollTop = this.log.scrollHeight;
    };
    onClick("#talk", () => {
      field.hidden = false;
      field.focus();
      this.log.scrollTop = this.log.scrollHeight;
    });
    field.addEventListener("blur", close);
    field.addEventListener("keydown", ({ key, isComposing }) => {
      // While an input method composes, Enter and Escape are its own.
      if (isComposing || (key !== "Enter" && key !== "Escape")) return;
      const text = cleanText(field.value, MAX_CHARACTERS);
      if (key === "Enter" && text !== "" && !queue.push(text)) {
        toast("Too many of your lines are waiting. Send this one in a moment.", "bad");
        return;
      }
      field.value = "";
      field.blur();
    });
  }

  clear(): void {
    this.log.replaceChildren();
  }

  /** Without `colour`, the line has that of whoever is in its seat now. */
  add({ kind, player, name, text }: Notice, colour?: number): void {
    if (text === "") return;
    const line = copyOf("#chat-line");
    const spoken = kind === NoticeKind.Chat;
    line.classList.toggle("news", !spoken);
    line.classList.toggle("message", kind === NoticeKind.Message);
    applyPlayerColour(line, colour ?? this.match.colourOf(player));
    fillIn(line, { name: spoken ? name : "", text });
    if (spoken && player === NONE) label(line, "Spectator");
    this.append(line);
  }

  private append(line: HTMLElement): void {
    const { log } = this;
    log.append(line);
    if (log.children.length > MAX_LINES) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
  }

  private readonly giveBack = (text: string, reason: string): void => {
    const line = copyOf("#chat-line");
    fillIn(line, { text });
    label(line, "Not sent");
    this.append(line);
    if (this.field.value === "") this.field.value = text;
    toast(reason, "bad");
  };
}

/** Puts a badge where a player's mark would be. No name can reach that place, or take that style. */
function label(line: HTMLElement, badge: string): void {
  element(".mark", line).hidden = true;
  element(".badge", line).hidden = false;
  fillIn(line, { badge });
}

/** Shows the next line to go, and how many are behind it. */
function showWaiting(lines: readonly string[]): void {
  showRows(element("#chat-waiting"), "#chat-line", lines.slice(0, 1), (line, text) => {
    fillIn(line, { text });
    label(line, lines.length > 1 ? `Sending ${lines.length}` : "Sending");
  });
}
