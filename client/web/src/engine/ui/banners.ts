// The banners at the top of a match: reconnecting, unsaved moves, messages and announcements.
import type { Announcements } from "./announcements";
import { copyOf, element, fillIn, onClick, setText } from "./dom";

const COUNTDOWN_REFRESH_MS = 250;
const MAX_MESSAGES = 3;
const MESSAGE_MS = 7000;

/** With null, the link is back. */
export function showReconnecting(cause: string | null): void {
  const banner = element("#reconnecting");
  banner.hidden = cause === null;
  fillIn(banner, { cause: cause ?? "" });
}

export function showUnsaved(unsaved: boolean): void {
  element("#unsaved").hidden = !unsaved;
}

/** Shows a message from the rules or their script for a while, under the last few. */
export function showMessage(text: string): void {
  const banner = element("#messages");
  const line = banner.appendChild(copyOf("#message"));
  setText(line, text);
  if (banner.children.length > MAX_MESSAGES) banner.firstElementChild?.remove();
  setTimeout(() => {
    line.remove();
  }, MESSAGE_MS);
}

export function clearMessages(): void {
  element("#messages").replaceChildren();
}

/** Each stays until it is dismissed, since a player may be away from the screen. */
export class AnnouncementBanners {
  private timer: number | undefined;

  constructor(private readonly announcements: Announcements) {
    for (const topic of ["announcement", "drain"] as const) {
      onClick(`#${topic} button`, () => {
        announcements.dismiss(topic);
        this.update();
      });
    }
  }

  readonly update = (): void => {
    const { announcementText, drainText } = this.announcements;
    showBanner(element("#announcement"), announcementText);
    showBanner(element("#drain"), drainText);
    clearTimeout(this.timer);
    if (drainText !== "") this.timer = window.setTimeout(this.update, COUNTDOWN_REFRESH_MS);
  };
}

function showBanner(banner: HTMLElement, text: string): void {
  fillIn(banner, { text });
  banner.hidden = text === "";
}
