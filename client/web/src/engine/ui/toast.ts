// Messages that fade: a toast, such as the reason for a refusal, or a headline.
import { element, setText } from "./dom";

const SHOWN_MS = 3500;
const HEADLINE_MS = 2600;

export function toast(text: string, tone: "plain" | "bad" = "plain"): void {
  const line = element("#toast");
  setText(line, text);
  line.dataset.tone = tone;
  for (const earlier of line.getAnimations()) earlier.cancel();
  // It takes clicks only while it can be seen.
  line.animate({ opacity: [1, 1, 0], offset: [0, 0.85, 1] }, SHOWN_MS);
  line.animate({ pointerEvents: ["auto", "auto"] }, SHOWN_MS);
}

export function showHeadline(text: string): void {
  const headline = element("#headline");
  setText(headline, text);
  headline.animate({ opacity: [0, 1, 1, 0], offset: [0, 0.1, 0.7, 1] }, HEADLINE_MS);
}
