// Puts a game's markup into the page.

/**
 * The content of each `<template data-slot="NAME">` in the markup goes before the page's template
 * of that slot. Any other element is added to the body. The markup must be a constant of the bundle.
 */
export function fillSlots(markup: string): void {
  const { body } = new DOMParser().parseFromString(`<body>${markup}`, "text/html");
  const rows = Array.from(document.querySelectorAll("template"), ({ content }) => content);
  for (const part of Array.from(body.children)) {
    const name = part.getAttribute("data-slot");
    if (name === null || !(part instanceof HTMLTemplateElement)) {
      document.body.append(part);
      continue;
    }
    const slot = [document, ...rows]
      .map((root) => root.querySelector(`template[data-slot="${name}"]`))
      .find(Boolean);
    if (!slot) throw new Error(`The page has no slot named ${name}.`);
    slot.before(part.content);
  }
}
