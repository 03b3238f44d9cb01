// Measurements of what a page shows. Each function runs in the page, and returns what is wrong.

/** Visible controls under 44 px either way or narrower than their text, and visible text under 12 px. */
export function tooSmall(): string[] {
  const faults: string[] = [];
  const describe = (part: Element) =>
    `${part.localName} "${part.textContent.trim().slice(0, 24)}" in #${part.closest("[id]")?.id ?? ""}`;
  const controls = "button, a[href], input, select, textarea, summary, [role=button], #minimap";
  for (const control of document.querySelectorAll(controls)) {
    if (!control.checkVisibility()) continue;
    const target = control.closest("label") ?? control;
    const { width, height } = target.getBoundingClientRect();
    if (control.scrollWidth > control.clientWidth + 1 && !control.matches("input")) {
      faults.push(`${describe(control)} is narrower than its text`);
    }
    if (Math.min(width, height) < 43.99) faults.push(`${describe(target)} is ${width} x ${height}`);
  }
  for (const part of document.body.querySelectorAll("*")) {
    const hasText =
      part instanceof HTMLInputElement ||
      Array.from(part.childNodes).some((node) => node instanceof Text && node.data.trim() !== "");
    const { fontSize } = getComputedStyle(part);
    if (hasText && part.checkVisibility() && parseFloat(fontSize) < 12) {
      faults.push(`${describe(part)} has text of ${fontSize}`);
    }
  }
  return faults;
}

/** Panels that leave the screen, lie on each other, or are too narrow for their contents. */
export function misplaced(): string[] {
  const panels = Array.from(
    document.querySelectorAll(
      "#hud .panel:not(#toast, #chat *), #tools, #lobby header, #lobby .panel",
    ),
  ).filter((panel) => panel.checkVisibility());
  const nameOf = (panel: Element) => `#${panel.closest("[id]")?.id ?? ""}`;
  return panels.flatMap((panel, index) => {
    const { left, right, top, bottom } = panel.getBoundingClientRect();
    const faults = panels
      .slice(index + 1)
      .filter((other) => {
        const box = other.getBoundingClientRect();
        const across = Math.min(right, box.right) - Math.max(left, box.left);
        return across > 1 && Math.min(bottom, box.bottom) - Math.max(top, box.top) > 1;
      })
      .map((other) => `${nameOf(panel)} overlaps ${nameOf(other)}`);
    // The lobby scrolls.
    const margins = panel.closest("#lobby") ? [] : [top, innerHeight - bottom];
    if (Math.min(left, innerWidth - right, ...margins) < -1) {
      faults.push(`${nameOf(panel)} leaves the screen`);
    }
    if (panel.scrollWidth > panel.clientWidth + 1) faults.push(`${nameOf(panel)} overflows`);
    return faults;
  });
}

/** Panels that reach into the middle of the screen: a third of its width, and of its height. */
export function overTheMiddle(): string[] {
  return Array.from(document.querySelectorAll("#hud .panel:not(#toast), #tools"))
    .filter((panel) => {
      const { left, right, top, bottom } = panel.getBoundingClientRect();
      const across = right > innerWidth / 3 && left < (2 * innerWidth) / 3;
      return across && bottom > innerHeight / 3 && top < (2 * innerHeight) / 3;
    })
    .map(({ id }) => `#${id} covers the middle`);
}
