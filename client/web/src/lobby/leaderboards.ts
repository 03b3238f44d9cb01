// The daily challenge's leaderboards, for the day and for the week.
import { replayUrl } from "../engine/net/address";
import type { BoardEntry, BoardMatch, Leaderboards } from "../engine/net/api";
import { element, fillIn, onClick, setPressed, setText, showRows } from "../engine/ui/dom";
import { count, minutes, nameList } from "../engine/ui/format";

type Period = keyof Leaderboards;

const PERIODS: readonly Period[] = ["day", "week"];
const WEEKDAY = new Intl.DateTimeFormat(undefined, { weekday: "short", timeZone: "UTC" });

function describeMatch({ won, wave, base_health, seconds }: BoardMatch): string {
  const outcome = won ? `Victory · ${count(base_health)} health` : `Fell in wave ${wave}`;
  return `${outcome} · ${minutes(seconds)}`;
}

/** A day's entry has one match, and a week's one for each day that the team played. */
function fillEntry(row: HTMLElement, entry: BoardEntry, period: Period): void {
  const { rank, players, score, matches } = entry;
  row.dataset.rank = String(rank);
  fillIn(row, {
    rank,
    players: nameList(players),
    score: count(score),
    state: period === "day" ? describeMatch(matches[0]) : "",
  });
  const linked = period === "day" ? matches.filter(({ replay }) => replay) : matches;
  showRows(element(".watch-links", row), "#board-link", linked, (link, match) => {
    setText(link, period === "day" ? "Watch" : WEEKDAY.format(new Date(match.day)));
    link.title = `${describeMatch(match)}${match.replay ? "" : " · No replay"}`;
    if (match.replay) link.setAttribute("href", replayUrl(location.href, match.match));
    else link.removeAttribute("href");
  });
}

/** Returns the function that shows newer boards. */
export function setUpLeaderboards(): (boards: Leaderboards) => void {
  const panel = element("#leaderboards");
  let period: Period = "day";
  let boards: Leaderboards | undefined;
  const show = () => {
    if (!boards) return;
    const { entries } = boards[period];
    panel.hidden = false;
    panel.dataset.period = period;
    for (const each of PERIODS) setPressed(element(`#board-${each}`), each === period);
    element("#no-entries").hidden = entries.length > 0;
    showRows(element("ol", panel), "#board-entry", entries, (row, entry) => {
      fillEntry(row, entry, period);
    });
  };
  for (const each of PERIODS) {
    onClick(`#board-${each}`, () => {
      period = each;
      show();
    });
  }
  return (newer) => {
    boards = newer;
    show();
  };
}
