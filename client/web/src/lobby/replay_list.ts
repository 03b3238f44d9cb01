// The matches that can be watched again.
import { replayUrl } from "../engine/net/address";
import type { ReplayListing } from "../engine/net/api";
import { element, fillIn, find, showRows } from "../engine/ui/dom";
import { minutes, nameList } from "../engine/ui/format";
import { type ListContext, playable, showSetting } from "./match_list";

const MAX_ROWS = 50;
const RESULTS = new Map([
  ["won", "Victory"],
  ["lost", "Defeat"],
  ["finished", "Finished"],
]);
const WHEN = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** Newest first. One that is still being played is among the open matches. */
export function watchableReplays(replays: readonly ReplayListing[]): ReplayListing[] {
  return replays
    .filter(({ result, seconds }) => result !== "playing" && seconds > 0)
    .sort((a, b) => b.started - a.started)
    .slice(0, MAX_ROWS);
}

export function showReplays(replays: readonly ReplayListing[], context: ListContext): void {
  const shown = watchableReplays(playable(replays, context.games));
  element("#replays").hidden = shown.length === 0;
  showRows(element("#replays ul"), "#recording", shown, (row, replay) => {
    const { id, game, seconds, started, players } = replay;
    const hasRivals = context.games.find(({ name }) => name === game)?.competitive;
    const result = hasRivals && RESULTS.has(replay.result) ? "finished" : replay.result;
    showSetting(row, replay, context);
    row.dataset.result = result;
    fillIn(row, {
      result: RESULTS.get(result) ?? "Unfinished",
      when: `${minutes(Math.floor(seconds))} · ${WHEN.format(started * 1000)}`,
      players: nameList(players),
    });
    find("a", HTMLAnchorElement, row).href = replayUrl(location.href, id);
  });
}
