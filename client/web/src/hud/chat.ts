// What players say, among the match's own news. Lines fade, and come back while the field is open.
import type { Match } from "../match/match";
import type { Send } from "../net/encode";
import { type Notice, NoticeKind } from "../net/messages";
import { cleanText } from "../settings";
import { copyOf, element, fillIn, find, onClick } from "./dom";
import { wearColour } from "./profile";

const MAX_CHARACTERS = 200;
export const MAX_LINES = 60;

export class Chat {
  private readonly log = element("#chat-log");

  constructor(
    private readonly match: Match,
    send: Send,
  ) {
    const field = find("#chat input", HTMLInputElement);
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
      if (key === "Enter" && text !== "") send({ type: "chat", text });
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
    const { log } = this;
    const line = log.appendChild(copyOf("#chat-line"));
    line.classList.toggle("news", kind !== NoticeKind.Chat);
    wearColour(line, colour ?? this.match.colourOf(player));
    fillIn(line, { name: kind === NoticeKind.Chat ? name : "", text });
    if (log.children.length > MAX_LINES) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
  }
}
