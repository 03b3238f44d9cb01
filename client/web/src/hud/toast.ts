// One passing line of news, such as the reason for a refusal.
import { element, setText } from "./dom";

const SHOWN_MS = 3500;

export function toast(text: string, tone: "plain" | "bad" = "plain"): void {
  const line = element("#toast");
  setText(line, text);
  line.dataset.tone = tone;
  for (const earlier of line.getAnimations()) earlier.cancel();
  line.animate([{ opacity: 1 }, { opacity: 1, offset: 0.85 }, { opacity: 0 }], SHOWN_MS);
}
