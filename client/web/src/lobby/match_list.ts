// The matches that anyone may join or watch.
import { matchUrl } from "../engine/net/address";
import { type Listing, previewUrl } from "../engine/net/api";
import { SeatTokens } from "../engine/net/seat_tokens";
import { browserStore, MAX_PLAYERS, tabStore } from "../engine/settings";
import { element, fillIn, find, showRows } from "../engine/ui/dom";
import { titleOf } from "../engine/ui/format";

const MAX_ROWS = 50;

/** Locked ones come last. Those with company come first, then those not started, then the newest. */
export function joinableMatches(oldestFirst: readonly Listing[]): Listing[] {
  const appeal = ({ locked, players, state }: Listing) =>
    4 * Number(!locked) + 2 * Number(players > 0) + Number(state === "lobby");
  return oldestFirst
    .filter(({ state }) => state !== "ended")
    .reverse()
    .sort((a, b) => appeal(b) - appeal(a))
    .slice(0, MAX_ROWS);
}

function describeState({ state, wave, players, spectators, locked }: Listing): string {
  const progress = state === "lobby" ? "Preparing" : state === "paused" ? "Paused" : `Wave ${wave}`;
  const audience = spectators > 0 ? ` · ${spectators} watching` : "";
  return `${progress} · ${players}/${MAX_PLAYERS} players${audience}${locked ? " · Locked" : ""}`;
}

/** Gives a row its title and picture. Only the `pictured` maps have a preview. */
export function showSetting(
  row: HTMLElement,
  { map, rules, difficulty }: Pick<Listing, "map" | "rules" | "difficulty">,
  pictured: ReadonlySet<string>,
): void {
  const parts = [map, rules, ...(difficulty === "normal" ? [] : [difficulty])];
  fillIn(row, { name: parts.map(titleOf).join(" · ") });
  const picture = find("img", HTMLImageElement, row);
  const source = pictured.has(map) ? previewUrl(map) : "icon.svg";
  if (picture.getAttribute("src") !== source) picture.src = source;
}

export function showMatches(listings: readonly Listing[], pictured: ReadonlySet<string>): void {
  const shown = joinableMatches(listings);
  const seatTokens = new SeatTokens(tabStore, browserStore, Date.now);
  element("#no-matches").hidden = shown.length > 0;
  showRows(element("#matches ul"), "#listing", shown, (row, listing) => {
    const { id, locked, players } = listing;
    showSetting(row, listing, pictured);
    fillIn(row, { state: describeState(listing) });
    find(".join", HTMLAnchorElement, row).href = matchUrl(location.href, id);
    find(".watch", HTMLAnchorElement, row).href = matchUrl(location.href, id, true);
    element(".join", row).hidden = players >= MAX_PLAYERS || (locked && !seatTokens.has(id));
  });
}
