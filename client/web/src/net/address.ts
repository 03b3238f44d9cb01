// The addresses of a match, all relative to the page, so that a proxy may serve it under any path.

/** The match that the page's address names, or "" for quick play. */
export function matchIdOf(page: string): string {
  return new URL(page).searchParams.get("match")?.trim() ?? "";
}

/** The page's address for a match, or for quick play if `matchId` is empty. */
export function matchUrl(page: string, matchId: string): string {
  const url = new URL(".", page);
  if (matchId !== "") url.searchParams.set("match", matchId);
  return url.href;
}

export function socketUrl(page: string): string {
  const url = new URL("ws", page);
  url.protocol = url.protocol === "https:" ? "wss:" : "ws:";
  return url.href;
}
