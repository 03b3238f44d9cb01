// What the browser remembers between visits. Where storage is forbidden, it just forgets.
import { NONE } from "redoubt-client";

/** Every match has at least this many colours. One with more seats has as many as those. */
export const COMMON_COLOURS = 8;
const MAX_COLOURS = 16;
const MAX_NAME_CHARACTERS = 32;
const ADJECTIVES = [
  "Bold",
  "Brisk",
  "Calm",
  "Keen",
  "Lucky",
  "Quiet",
  "Sly",
  "Stout",
  "Swift",
  "Wry",
];
const ANIMALS = ["Badger", "Crane", "Fox", "Hare", "Heron", "Lynx", "Otter", "Owl", "Stag", "Wren"];

type Key =
  | "name"
  | "colour"
  | "quality"
  | "sound"
  | "hints"
  | "game"
  | "map"
  | "rules"
  | "difficulty"
  | `${"game" | "map" | "rules" | "difficulty"}.${string}`
  | "private";

export type Quality = "high" | "low";

export interface Profile {
  readonly name: string;
  /** A place in the palette, or NONE for the first that is free. */
  readonly colour: number;
}

export interface Store {
  keys(): string[];
  get(key: string): string | null;
  set(key: string, value: string): void;
  remove(key: string): void;
}

/** Even to name a storage throws where it is forbidden, and to write throws where it is full. */
function safeStore(storage: () => Storage): Store {
  const attempt = <Result>(act: (storage: Storage) => Result): Result | null => {
    try {
      return act(storage());
    } catch {
      return null;
    }
  };
  return {
    keys: () => attempt(Object.keys) ?? [],
    get: (key) => attempt((open) => open.getItem(key)),
    set(key, value) {
      attempt((open) => {
        open.setItem(key, value);
      });
    },
    remove(key) {
      attempt((open) => {
        open.removeItem(key);
      });
    },
  };
}

export const browserStore = safeStore(() => localStorage);
/** It lasts over a reload, and no other tab sees it. */
export const tabStore = safeStore(() => sessionStorage);

export function loadSetting(key: Key): string | null {
  return browserStore.get(`redoubt.${key}`);
}

export function saveSetting(key: Key, value: string): void {
  browserStore.set(`redoubt.${key}`, value);
}

/** Makes a line that the server takes: no control characters, and not too long. */
export function cleanText(typed: string, maxCharacters: number): string {
  return Array.from(typed.replace(/\p{Cc}/gu, " ").trim())
    .slice(0, maxCharacters)
    .join("")
    .trim();
}

/** It is "" if nothing of it would show. */
export function cleanName(typed: string): string {
  const name = cleanText(typed, MAX_NAME_CHARACTERS);
  return /[^\s\p{Default_Ignorable_Code_Point}]/u.test(name) ? name : "";
}

export function savedProfile(): Profile {
  const pick = (words: string[]) => words[Math.floor(Math.random() * words.length)];
  const name = cleanName(loadSetting("name") ?? "") || `${pick(ADJECTIVES)} ${pick(ANIMALS)}`;
  saveSetting("name", name);
  const colour = parseInt(loadSetting("colour") ?? "");
  return { name, colour: colour >= 0 && colour < MAX_COLOURS ? colour : NONE };
}

export function saveProfile({ name, colour }: Partial<Profile>): void {
  if (name !== undefined) saveSetting("name", name);
  if (colour !== undefined) saveSetting("colour", String(colour));
}

export function chosenQuality(): Quality | null {
  const quality = loadSetting("quality");
  return quality === "high" || quality === "low" ? quality : null;
}
