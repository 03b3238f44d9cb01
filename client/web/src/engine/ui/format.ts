// Formats numbers, times and names for display.

const COUNTS = new Intl.NumberFormat("en");
const SHORT_COUNTS = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

export function count(value: number): string {
  return COUNTS.format(value);
}

/** For a narrow column: 9,999, and then 10K, 12.3K, 220K and 1.25M. */
export function shortCount(value: number): string {
  return (value < 10_000 ? COUNTS : SHORT_COUNTS).format(value);
}

export function minutes(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Makes "Old bridge" of a name such as "old_bridge". */
export function titleOf(name: string): string {
  return name.replace(/[_/]/g, " ").replace(/^./u, (first) => first.toUpperCase());
}

/** Each is isolated, so that one written from right to left does not reorder the list. */
export function nameList(names: readonly string[]): string {
  return names.map((name) => `\u2068${name}\u2069`).join(", ");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
