// The button that copies the match's link.
import { find, onClick } from "./dom";
import { toast } from "./toast";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * The server's link wins, since its host may have set a public address, unless only the server's
 * own machine could open it.
 */
export function inviteLink(fromServer: string, page: string): string {
  try {
    return LOOPBACK.test(new URL(fromServer).hostname) ? page : fromServer;
  } catch {
    return page;
  }
}

export function setUpInvite(link: string): void {
  const field = find("#invite-link", HTMLInputElement);
  field.value = link;
  const copied = () => {
    const local = LOOPBACK.test(new URL(link).hostname);
    toast(
      local
        ? "Link copied. It opens on this computer only."
        : "Link copied. Send it to your friends.",
    );
  };
  // A page on plain HTTP, as on a LAN, has no navigator.clipboard. The old way still works there.
  const copyBySelecting = () => {
    field.hidden = false;
    field.select();
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    field.hidden = document.execCommand("copy");
    if (field.hidden) copied();
    else toast("Copy the selected link.");
  };
  const copy = () => {
    if ("clipboard" in navigator) navigator.clipboard.writeText(link).then(copied, copyBySelecting);
    else copyBySelecting();
  };
  for (const button of document.querySelectorAll<HTMLElement>(".invite")) onClick(button, copy);
}
