// Small helpers over index.html. Text only ever enters the page through textContent.

export function find<T extends HTMLElement>(
  selector: string,
  type: new () => T,
  within: ParentNode = document,
): T {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function element(selector: string, within: ParentNode = document): HTMLElement {
  return find(selector, HTMLElement, within);
}

/** A fresh copy of a template's one element. */
export function copyOf(template: string): HTMLElement {
  const { content } = find(template, HTMLTemplateElement);
  return element("*", document.importNode(content, true));
}

/** Leaves the page alone if it says so already, which spares a layout and keeps a selection. */
export function setText(target: HTMLElement, text: string | number): void {
  if (target.textContent !== String(text)) target.textContent = String(text);
}
