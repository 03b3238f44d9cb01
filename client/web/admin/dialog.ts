// Asks for an action's arguments. It stays open, with what was typed, until the action succeeds.
import { copyOf, element, find, onClick, setText } from "../src/engine/ui/dom";
import type { Arguments } from "./api";
import type { Field } from "./fields";
import { showError } from "./text";

export interface Question {
  readonly title: string;
  readonly fields: readonly Field[];
  /** Carries the action out, or rejects with the reason. `closed` is aborted on Cancel. */
  readonly submit: (given: Arguments, closed: AbortSignal) => Promise<void>;
  /** Takes a failure that comes after the dialog has been closed. */
  readonly onLateFailure: (error: unknown) => void;
}

/** Returns a signal that is aborted when it closes. */
export function openDialog({ title, fields, submit, onLateFailure }: Question): AbortSignal {
  const dialog = document.body.appendChild(copyOf("#question")) as HTMLDialogElement;
  const confirm = find("button[value=yes]", HTMLButtonElement, dialog);
  const fault = element(".fault", dialog);
  const closed = new AbortController();
  setText(element("h2", dialog), title);
  element(".fields", dialog).append(...fields.map((field) => field.element));

  const send = async () => {
    // Unlike `disabled`, this leaves the focus on the button.
    if (confirm.getAttribute("aria-disabled") === "true") return;
    confirm.setAttribute("aria-disabled", "true");
    setText(confirm, "Waiting…");
    setText(fault, "");
    try {
      const given = Object.fromEntries(fields.flatMap((field) => Object.entries(field.read())));
      await submit(given, closed.signal);
      dialog.close();
    } catch (error) {
      if (dialog.open) setText(fault, showError(error));
      else onLateFailure(error);
    }
    confirm.removeAttribute("aria-disabled");
    setText(confirm, "Confirm");
  };
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    void send();
  });
  onClick(element("button[value=no]", dialog), () => {
    dialog.close();
  });
  dialog.addEventListener("close", () => {
    closed.abort();
    dialog.remove();
  });
  dialog.showModal();
  return closed.signal;
}
