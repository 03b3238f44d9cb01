// The matches that anyone may join or watch.
import { DEFAULT_GAME } from "redoubt-client";
import type { GameType } from "../engine/game_client";
import { matchUrl } from "../engine/net/address";
import type { Listing } from "../engine/net/api";
import { SeatTokens } from "../engine/net/seat_tokens";
import { browserStore, tabStore } from "../engine/settings";
import { element, fillIn, find, showRows } from "../engine/ui/dom";
import { titleOf } from "../engine/ui/format";

const MAX_ROWS = 50;

/** Locked ones come last. Those with players come first, then those not started, then the newest. */
export function joinableMatches(oldestFirst: readonly Listing[]): Listing[] {
  const appeal = ({ locked, players, state }: Listing) =>
    4 * Number(!locked) + 2 * Number(players > 0) + Number(state === "lobby");
  return oldestFirst
    .filter(({ state }) => state !== "ended")
    .reverse()
    .sort((a, b) => appeal(b) - appeal(a))
    .slice(0, MAX_ROWS);
}

/** What the rows of both lists are drawn with. */
export interface ListContext {
  readonly games: readonly GameType[];
  /** The address of each map's preview, by its name. */
  readonly pictured: ReadonlyMap<string, string>;
}

/** Leaves out the games that this page has no client for. */
export function playable<Row extends Pick<Listing, "game">>(
  rows: readonly Row[],
  games: readonly Pick<GameType, "name">[],
): Row[] {
  return rows.filter(({ game = DEFAULT_GAME }) => games.some(({ name }) => name === game));
}

function describeState(listing: Listing, games: readonly GameType[]): string {
  const { game = DEFAULT_GAME, state, players, seats, spectators, locked } = listing;
  const running = games.find(({ name }) => name === game)?.describeProgress?.(listing) ?? "Running";
  const progress = state === "lobby" ? "Preparing" : state === "paused" ? "Paused" : running;
  const audience = spectators > 0 ? ` · ${spectators} watching` : "";
  return `${progress} · ${players}/${seats} players${audience}${locked ? " · Locked" : ""}`;
}

/** Gives a row its title and picture. The title names any game but the default. */
export function showSetting(
  row: HTMLElement,
  {
    game = DEFAULT_GAME,
    map,
    rules,
    difficulty = "normal",
  }: Pick<Listing, "game" | "map" | "rules" | "difficulty">,
  { games, pictured }: ListContext,
): void {
  const parts = [map, rules, ...(difficulty === "normal" ? [] : [difficulty])];
  if (game !== DEFAULT_GAME) parts.unshift(games.find(({ name }) => name === game)?.title ?? game);
  fillIn(row, { name: parts.map(titleOf).join(" · ") });
  const picture = find("img", HTMLImageElement, row);
  const source = pictured.get(map) ?? "icon.svg";
  if (picture.getAttribute("src") !== source) picture.src = source;
}

export function showMatches(listings: readonly Listing[], context: ListContext): void {
  const shown = joinableMatches(playable(listings, context.games));
  const seatTokens = new SeatTokens(tabStore, browserStore, Date.now);
  element("#no-matches").hidden = shown.length > 0;
  showRows(element("#matches ul"), "#listing", shown, (row, listing) => {
    const { id, locked, players, seats } = listing;
    showSetting(row, listing, context);
    fillIn(row, { state: describeState(listing, context.games) });
    find(".join", HTMLAnchorElement, row).href = matchUrl(location.href, id);
    find(".watch", HTMLAnchorElement, row).href = matchUrl(location.href, id, true);
    element(".join", row).hidden = players >= seats || (locked && !seatTokens.has(id));
  });
}
