// What the browser remembers between visits. Where storage is forbidden, it just forgets.
import { NONE } from "./net/messages";
import type { Quality } from "./scene/stage";

export const MAX_PLAYERS = 8;
const MAX_NAME_CHARACTERS = 32;
const TEMPERS = ["Bold", "Brisk", "Calm", "Keen", "Lucky", "Quiet", "Sly", "Stout", "Swift", "Wry"];
const BEASTS = ["Badger", "Crane", "Fox", "Hare", "Heron", "Lynx", "Otter", "Owl", "Stag", "Wren"];

type Key = "name" | "colour" | "quality" | "sound" | "hints" | "map" | "rules" | "difficulty";

export interface Profile {
  readonly name: string;
  /** A place in the palette, or NONE for the first that is free. */
  readonly colour: number;
}

export function recall(key: Key): string | null {
  try {
    return localStorage.getItem(`redoubt.${key}`);
  } catch {
    return null;
  }
}

export function remember(key: Key, value: string): void {
  try {
    localStorage.setItem(`redoubt.${key}`, value);
  } catch {
    // The choice still holds on this page.
  }
}

/** Makes a line that the server takes: no control characters, and not too long. */
export function cleanText(typed: string, maxCharacters: number): string {
  return Array.from(typed.replace(/\p{Cc}/gu, " ").trim())
    .slice(0, maxCharacters)
    .join("")
    .trim();
}

export function cleanName(typed: string): string {
  return cleanText(typed, MAX_NAME_CHARACTERS);
}

export function savedProfile(): Profile {
  const pick = (words: string[]) => words[Math.floor(Math.random() * words.length)];
  const name = cleanName(recall("name") ?? "") || `${pick(TEMPERS)} ${pick(BEASTS)}`;
  remember("name", name);
  const colour = parseInt(recall("colour") ?? "");
  return { name, colour: colour >= 0 && colour < MAX_PLAYERS ? colour : NONE };
}

export function saveProfile({ name, colour }: Partial<Profile>): void {
  if (name !== undefined) remember("name", name);
  if (colour !== undefined) remember("colour", String(colour));
}

export function chosenQuality(): Quality | null {
  const quality = recall("quality");
  return quality === "high" || quality === "low" ? quality : null;
}
