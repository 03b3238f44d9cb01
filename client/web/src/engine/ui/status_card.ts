// The card over the whole page: progress while connecting, the password form, and errors.
import { destinationOf, matchUrl } from "../net/address";
import { type Explanation, RECOVERY_ACTIONS } from "./disconnect_messages";
import { element, find, onClick, setText } from "./dom";

export class StatusCard {
  private readonly root = element("#notice");
  private readonly form = element("#password-form");

  constructor() {
    for (const button of ["#retry", "#reclaim", "#rejoin"]) {
      onClick(button, () => {
        location.reload();
      });
    }
    onClick("#watch", () => {
      location.assign(matchUrl(location.href, destinationOf(location.href)?.matchId ?? "", true));
    });
  }

  /** Shows that something is under way. */
  wait(title: string, text = ""): void {
    this.explain({ title, text, actions: [] });
    this.root.setAttribute("aria-busy", "true");
  }

  explain({ title, text, actions }: Explanation): void {
    setText(element("h1", this.root), title);
    setText(element("p", this.root), text);
    for (const action of RECOVERY_ACTIONS) element(`#${action}`).hidden = !actions.includes(action);
    this.form.hidden = true;
    this.root.removeAttribute("aria-busy");
    this.root.hidden = false;
  }

  /** Resolves to what was typed. `fault` says what was wrong with the last try. */
  askPassword(text: string, fault: string): Promise<string> {
    const field = find("input", HTMLInputElement, this.form);
    this.explain({ title: "This server has a password", text, actions: [] });
    setText(element(".fault", this.form), fault);
    this.form.hidden = false;
    field.focus();
    field.select();
    return new Promise((resolve) => {
      const submit = (event: Event) => {
        event.preventDefault();
        resolve(field.value);
      };
      this.form.addEventListener("submit", submit, { once: true });
    });
  }

  hide(): void {
    this.root.hidden = true;
  }
}
