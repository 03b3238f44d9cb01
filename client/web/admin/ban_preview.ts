// The part of a ban's dialog that names those whom the ban will dismiss.
import { copyOf, element, setText } from "../src/engine/ui/dom";
import { type Arguments, keyOf, type Person } from "./api";
import { type BanScope, dismissedBy } from "./ban_scope";
import type { Field } from "./fields";
import { showError, showName } from "./text";

export class BanPreview implements Field {
  readonly element = copyOf("#ban-preview");
  private named = new Set<string>();

  /** `target` is the player whom the ban is for, if any. The dialog's title names them. */
  constructor(
    private readonly scopeOf: (people: readonly Person[]) => BanScope,
    private readonly target?: Person,
  ) {}

  read(): Arguments {
    return {};
  }

  show(people: readonly Person[]): void {
    const scope = this.scopeOf(people);
    let dismissed: Person[] = [];
    let summary = "";
    try {
      dismissed = this.dismissed(people);
      if (scope.network !== "" || scope.account !== "") summary = this.summarise(dismissed.length);
    } catch (error) {
      summary = showError(error);
    }
    this.named = new Set(dismissed.map(keyOf));
    this.element.classList.toggle("warning", dismissed.length > 0);
    setText(element("p", this.element), summary);
    const list = element("ul", this.element);
    while (list.children.length > dismissed.length) list.lastElementChild?.remove();
    dismissed.forEach(({ name, state, match, network }, index) => {
      const item = list.children.item(index) ?? list.appendChild(document.createElement("li"));
      setText(
        item as HTMLElement,
        `${showName(name || "Spectator")}, ${state} in ${match}, at ${network}`,
      );
    });
  }

  /** Throws unless the dialog has named everyone whom the ban would dismiss from this newer list. */
  check(people: readonly Person[]): void {
    const unnamed = this.dismissed(people).filter((person) => !this.named.has(keyOf(person)));
    if (unnamed.length === 0) return;
    this.show(people);
    throw new Error("Nobody is banned yet: the list has grown. Read it, and confirm again.");
  }

  private dismissed(people: readonly Person[]): Person[] {
    const targetKey = this.target && keyOf(this.target);
    return dismissedBy(this.scopeOf(people), people).filter((one) => keyOf(one) !== targetKey);
  }

  private summarise(count: number): string {
    if (count === 0) return `It throws out nobody${this.target ? " else" : ""} who is here now.`;
    const whom = count === 1 ? "1 person" : `${count} people`;
    return `It ${this.target ? "also " : ""}throws out ${whom}:`;
  }
}
