// Storage that lives in memory.
import type { Store } from "../src/engine/settings";

export function store(entries: Record<string, string> = {}): Store {
  const map = new Map(Object.entries(entries));
  return {
    keys: () => [...map.keys()],
    get: (key) => map.get(key) ?? null,
    set: (key, value) => map.set(key, value),
    remove: (key) => map.delete(key),
  };
}
