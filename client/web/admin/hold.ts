// Keeps rows from moving while the pointer is on a row's buttons, and says so.
import { element } from "../src/engine/ui/dom";

/** It holds every table, since a row that is added to one moves all of those below. */
export function holdUnderPointer(tables: readonly { hold(held: boolean): void }[]): void {
  const sign = element("#held");
  const setHeld = (held: boolean) => {
    if (held !== sign.hidden) return;
    sign.hidden = !held;
    for (const table of tables) table.hold(held);
  };
  document.addEventListener("pointermove", ({ target, pointerType }) => {
    const onButton = target instanceof Element && target.closest(".buttons:not(:empty)") !== null;
    setHeld(onButton && pointerType !== "touch");
  });
  // The pointer may stay where it is after any of these, but it is no longer taking aim.
  for (const type of ["click", "keydown", "scroll", "pointerleave"]) {
    const target = type === "pointerleave" ? document.documentElement : document;
    target.addEventListener(type, () => {
      setHeld(false);
    });
  }
}
