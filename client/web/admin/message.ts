// The line under the page's title, which says how the last action went.
import { element, setText } from "../src/engine/ui/dom";
import { showError, showSentence } from "./text";

function show(text: string, failed: boolean): void {
  setText(element("#message"), text);
  element("#message").classList.toggle("failed", failed);
}

export function say(text: string): void {
  show(showSentence(text), false);
}

export function complain(error: unknown): void {
  show(showError(error), true);
}
