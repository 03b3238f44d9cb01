// The inputs of a dialog.
import { copyOf, element, find, setText } from "../src/engine/ui/dom";
import type { Arguments } from "./api";

export interface Field {
  readonly element: HTMLElement;
  /** What it adds to the action's arguments. */
  read(): Arguments;
}

const UNIT_MS: Partial<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000 };
const LONGEST_BAN_MS = 3650 * 86_400_000;
const ENDS = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "short" });

function labelled(text: string, input: HTMLInputElement): HTMLElement {
  const label = document.createElement("label");
  label.append(text, input);
  return label;
}

/** Left blank, it gives no argument. */
export function textField(name: string, label: string, required = false): Field {
  const input = Object.assign(document.createElement("input"), { name, required });
  input.autocomplete = "off";
  return {
    element: labelled(label, input),
    read: () => (input.value.trim() === "" ? {} : { [name]: input.value.trim() }),
  };
}

export function checkbox(name: string, label: string): Field {
  const input = Object.assign(document.createElement("input"), { name, type: "checkbox" });
  return { element: labelled(label, input), read: () => ({ [name]: input.checked }) };
}

/** A number and its unit, with the time at which the ban would end. No end has to be chosen. */
export function durationField(): Field {
  const root = copyOf("#duration");
  const amount = find("input", HTMLInputElement, root);
  const unit = find("select", HTMLSelectElement, root);
  const update = () => {
    const unitMs = UNIT_MS[unit.value];
    amount.hidden = amount.disabled = unitMs === undefined;
    let ending = "It lasts until you lift it.";
    if (unitMs !== undefined) {
      amount.max = String(LONGEST_BAN_MS / unitMs);
      const { valid } = amount.validity;
      ending = valid
        ? `It ends on ${ENDS.format(Date.now() + amount.valueAsNumber * unitMs)}.`
        : "";
    }
    setText(element("output", root), ending);
  };
  root.addEventListener("input", update);
  update();
  return {
    element: root,
    read: (): Arguments =>
      amount.disabled ? {} : { duration: `${amount.valueAsNumber}${unit.value}` },
  };
}
