// A key presses the button that lists its code in data-keys, so whatever a key does, a tap can too.

/** Whether the key belongs to the browser, a text field or a dialog. */
export function keyIsTaken({ ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  return (
    ctrlKey ||
    metaKey ||
    altKey ||
    (target instanceof Element && !!target.closest("input, dialog[open]"))
  );
}

export function setUpHotkeys(signal: AbortSignal): void {
  const onKey = (event: KeyboardEvent) => {
    if (event.repeat || keyIsTaken(event)) return;
    if (event.key === "Enter" && document.activeElement?.matches("button, a")) return;
    const bound = document.querySelectorAll<HTMLElement>(`[data-keys~="${event.code}"]`);
    const button = Array.from(bound).find((candidate) => !candidate.closest("[hidden]"));
    if (!button) return;
    event.preventDefault();
    button.click();
  };
  // A button that kept the focus after a click would take Enter from the chat.
  const dropFocus = ({ detail }: MouseEvent) => {
    const { activeElement } = document;
    if (
      detail > 0 &&
      activeElement instanceof HTMLButtonElement &&
      !activeElement.closest("dialog[open]")
    ) {
      activeElement.blur();
    }
  };
  window.addEventListener("keydown", onKey, { signal });
  window.addEventListener("click", dropFocus, { signal });
}
