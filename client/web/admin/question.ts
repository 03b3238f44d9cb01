// Asks the host to confirm an action, and for its arguments.
import { element, find } from "../src/hud/dom";
import type { Arguments } from "./api";

export interface Field {
  name: string;
  label: string;
  type?: "checkbox";
  required?: boolean;
}

/** Resolves to the fields that were filled in, or to nothing if the host thought better of it. */
export async function confirmWith(
  question: string,
  fields: readonly Field[],
): Promise<Arguments | undefined> {
  const dialog = find("dialog", HTMLDialogElement);
  const list = element("#fields");
  element("h2", dialog).textContent = question;
  list.replaceChildren();
  const inputs = fields.map(({ name, label, type = "text", required = false }) => {
    const input = Object.assign(document.createElement("input"), { name, type, required });
    list.appendChild(document.createElement("label")).append(label, input);
    return input;
  });

  dialog.returnValue = "";
  dialog.showModal();
  const verdict = await new Promise<string>((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue);
    };
  });
  if (verdict !== "yes") return undefined;
  const given: Arguments = {};
  for (const { name, type, checked, value } of inputs) {
    if (type === "checkbox") given[name] = checked;
    else if (value.trim() !== "") given[name] = value;
  }
  return given;
}
