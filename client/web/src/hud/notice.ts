// The card over the whole page: connecting, and each way of not being connected.
import { createMatch } from "../net/api";
import { matchUrl } from "../net/address";
import { element, setText } from "./dom";
import type { Explanation } from "./wording";

export class Notice {
  private readonly root = element("#notice");

  constructor() {
    element("#retry").addEventListener("click", () => {
      location.reload();
    });
    for (const button of document.querySelectorAll(".quick-play")) {
      button.addEventListener("click", () => {
        location.assign(matchUrl(location.href, ""));
      });
    }
    for (const button of document.querySelectorAll(".new-match")) {
      button.addEventListener("click", () => void this.openNewMatch());
    }
  }

  /** Offers nothing to press. */
  announce(title: string, text = ""): void {
    setText(element("h1", this.root), title);
    setText(element("p", this.root), text);
    element(".actions", this.root).hidden = true;
    this.root.hidden = false;
  }

  explain({ title, text, retry }: Explanation): void {
    this.announce(title, text);
    element(".actions", this.root).hidden = false;
    element("#retry").hidden = !retry;
  }

  hide(): void {
    this.root.hidden = true;
  }

  private async openNewMatch(): Promise<void> {
    this.announce("Opening a match…");
    try {
      location.assign(matchUrl(location.href, await createMatch()));
    } catch (error) {
      const text = error instanceof Error ? error.message : String(error);
      this.explain({ title: "Cannot open a match", text, retry: false });
    }
  }
}
