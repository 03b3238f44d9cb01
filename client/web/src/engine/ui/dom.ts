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

export function onClick(target: string | HTMLElement, act: () => void): void {
  (typeof target === "string" ? element(target) : target).addEventListener("click", act);
}

/** Gives `list` a copy of the template for each item. Rows are reused, so a press survives. */
export function showRows<Item>(
  list: HTMLElement,
  template: string,
  items: readonly Item[],
  fill: (row: HTMLElement, item: Item, index: number) => void,
): void {
  while (list.children.length > items.length) list.lastElementChild?.remove();
  while (list.children.length < items.length) list.append(copyOf(template));
  items.forEach((item, index) => {
    fill(list.children[index] as HTMLElement, item, index);
  });
}

/** Sets the text of each descendant that has a key as its class. */
export function fillIn(within: HTMLElement, texts: Record<string, string | number>): void {
  for (const [name, text] of Object.entries(texts)) setText(element(`.${name}`, within), text);
}

export function setPressed(button: HTMLElement, pressed: boolean): void {
  button.setAttribute("aria-pressed", String(pressed));
}
