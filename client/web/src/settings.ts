// What the browser remembers between visits. Where storage is forbidden, it just forgets.
import type { Quality } from "./scene/stage";

const MAX_NAME_CHARACTERS = 32;
const TEMPERS = ["Bold", "Brisk", "Calm", "Keen", "Lucky", "Quiet", "Sly", "Stout", "Swift", "Wry"];
const BEASTS = ["Badger", "Crane", "Fox", "Hare", "Heron", "Lynx", "Otter", "Owl", "Stag", "Wren"];

function recall(key: string): string | null {
  try {
    return localStorage.getItem(`redoubt.${key}`);
  } catch {
    return null;
  }
}

/** Returns whether it was kept. */
export function remember(key: "name" | "quality", value: string): boolean {
  try {
    localStorage.setItem(`redoubt.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

/** Makes a name that the server takes: no control characters, and not too long. */
export function cleanName(typed: string): string {
  return Array.from(typed.replace(/\p{Cc}/gu, " ").trim())
    .slice(0, MAX_NAME_CHARACTERS)
    .join("")
    .trim();
}

export function playerName(): string {
  const pick = (words: string[]) => words[Math.floor(Math.random() * words.length)];
  const name = cleanName(recall("name") ?? "") || `${pick(TEMPERS)} ${pick(BEASTS)}`;
  remember("name", name);
  return name;
}

export function chosenQuality(): Quality | null {
  const quality = recall("quality");
  return quality === "high" || quality === "low" ? quality : null;
}
