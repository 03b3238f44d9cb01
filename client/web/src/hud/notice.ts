// The card over the whole page: connecting, and each way of not being connected.
import { destinationOf, matchUrl } from "../net/address";
import { element, onClick, setText } from "./dom";
import type { Explanation } from "./wording";

export class Notice {
  private readonly root = element("#notice");

  constructor() {
    onClick("#retry", () => {
      location.reload();
    });
    onClick("#watch", () => {
      location.assign(matchUrl(location.href, destinationOf(location.href)?.matchId ?? "", true));
    });
  }

  /** Shows that something is under way. */
  wait(title: string): void {
    this.explain({ title, text: "", remedies: [] });
    this.root.setAttribute("aria-busy", "true");
  }

  explain({ title, text, remedies }: Explanation): void {
    setText(element("h1", this.root), title);
    setText(element("p", this.root), text);
    element("#retry").hidden = !remedies.includes("retry");
    element("#watch").hidden = !remedies.includes("watch");
    this.root.removeAttribute("aria-busy");
    this.root.hidden = false;
  }

  hide(): void {
    this.root.hidden = true;
  }
}
