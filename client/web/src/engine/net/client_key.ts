// The secret by which a server recognises this browser: as a match's host, a player who comes back,
// or one who was kicked.
import { browserStore, tabStore } from "../settings";

const KEY = "redoubt.client-key.1";
const BYTES = 16;
const WELL_FORMED = new RegExp(`^[0-9a-f]{${2 * BYTES}}$`);

/** For this page, in case storage is forbidden. */
let current: string | null = null;

export function clientKey(): string {
  // The tab's copy serves where the browser's storage is full.
  const known = [browserStore.get(KEY), tabStore.get(KEY), current];
  current = known.find((key) => key !== null && WELL_FORMED.test(key)) ?? randomKey();
  browserStore.set(KEY, current);
  tabStore.set(KEY, current);
  return current;
}

/** A page on plain HTTP has no crypto.randomUUID. */
function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
