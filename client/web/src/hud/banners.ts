// The strips at the top of a match: the state of the link, and the word of the server's host.
import { element, fillIn, onClick } from "./dom";

/** With null, the link is back. */
export function showReconnecting(cause: string | null): void {
  const banner = element("#reconnecting");
  banner.hidden = cause === null;
  fillIn(banner, { cause: cause ?? "" });
}

export function showUnsaved(unsaved: boolean): void {
  element("#unsaved").hidden = !unsaved;
}

/** It stays until it is dismissed, since a player may be away from the screen. */
export function announce(text: string): void {
  const banner = element("#announcement");
  fillIn(banner, { text });
  banner.hidden = false;
  onClick(element("button", banner), dismiss);
}

function dismiss(): void {
  element("#announcement").hidden = true;
}
