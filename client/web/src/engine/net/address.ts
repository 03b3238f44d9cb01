// The addresses of a match, all relative to the page, so that a proxy may serve it under any path.
import { DEFAULT_GAME } from "redoubt-client";

export interface Destination {
  /** Empty for quick play. */
  readonly matchId: string;
  readonly spectator: boolean;
  /** The game for quick play. Empty for the default. */
  readonly game: string;
}

/** The match that the page's address names, or null for the lobby. */
export function destinationOf(page: string): Destination | null {
  const { searchParams } = new URL(page);
  const matchId = searchParams.get("match")?.trim();
  if (matchId === undefined) return null;
  return {
    matchId,
    spectator: searchParams.get("spectate") === "1",
    game: searchParams.get("game")?.trim() ?? "",
  };
}

/** The page's address for a match, or for quick play if `matchId` is empty. */
export function matchUrl(page: string, matchId: string, spectator = false): string {
  const url = new URL(".", page);
  url.searchParams.set("match", matchId);
  if (spectator) url.searchParams.set("spectate", "1");
  return url.href;
}

export function quickPlayUrl(page: string, game: string): string {
  const url = new URL(matchUrl(page, ""));
  if (game !== DEFAULT_GAME) url.searchParams.set("game", game);
  return url.href;
}

/** The replay that the page's address names, if any. */
export function replayOf(page: string): string | null {
  return new URL(page).searchParams.get("replay")?.trim() ?? null;
}

export function replayUrl(page: string, replayId: string): string {
  const url = new URL(".", page);
  url.searchParams.set("replay", replayId);
  return url.href;
}

/** The ticket in an address's fragment or query, and the address without it. */
export function splitTicket(page: string): { ticket: string | null; page: string } {
  const url = new URL(page);
  const fragment = new URLSearchParams(url.hash.slice(1));
  const ticket = fragment.get("ticket") ?? url.searchParams.get("ticket");
  if (ticket === null) return { ticket, page };
  url.searchParams.delete("ticket");
  url.hash = "";
  return { ticket: ticket.trim(), page: url.href };
}

/** Tells the server the page's address, for its invite links: a proxy may hide its port and path. */
export function withSite(socket: string, page: string): string {
  const { origin, pathname } = new URL(".", page);
  const url = new URL(socket);
  url.searchParams.set("site", origin + pathname);
  return url.href;
}
