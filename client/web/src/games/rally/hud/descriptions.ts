// Rally's sentences: the goal, and how a match ended.
import { NONE } from "redoubt-client";
import type { Setup } from "redoubt-client/rally";
import type { ResultSummary } from "../../../engine/game_client";
import { count, minutes } from "../../../engine/ui/format";
import { type RallyState, teamName } from "../state";

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd" };

export function ordinal(rank: number): string {
  return count(rank) + (SUFFIXES[ORDINALS.select(rank)] ?? "th");
}

function flags(amount: number): string {
  return `${count(amount)} ${amount === 1 ? "flag" : "flags"}`;
}

export function describeGoal({ homes, scoreToWin, durationS }: Setup): string {
  const amount = scoreToWin > 0 ? flags(scoreToWin) : `the most flags in ${minutes(durationS)}`;
  return homes.length > 0 ? `Bring home ${amount}` : `Take ${amount}`;
}

function describeEnd(state: RallyState): Pick<ResultSummary, "outcome" | "story"> {
  const { status, ownStanding, hasWon } = state;
  const winner = state.standingOf(status.winner);
  if (status.winner === 0) return { outcome: "No winner", story: "Nobody took a flag." };
  if (state.hasTeams) {
    const [most, least] = [...status.teamScores].sort((a, b) => b - a);
    const tie = most === least ? ", having got there first" : "";
    return {
      outcome:
        hasWon === undefined ? `${teamName(status.winner)} wins` : hasWon ? "Victory" : "Defeat",
      story: `${teamName(status.winner)} won by ${most} to ${least}${tie}.`,
    };
  }
  return {
    outcome: hasWon ? "Victory" : ownStanding ? `${ordinal(ownStanding.rank)} place` : "Finished",
    story: winner ? `\u2068${state.nameOf(winner)}\u2069 won with ${flags(winner.score)}.` : "",
  };
}

/** The leaders, the other players, and then those who left. */
export function summarise(state: RallyState): Partial<ResultSummary> {
  const { standings } = state.status;
  const { roster } = state.match;
  const best = Math.max(1, standings.at(0)?.score ?? 0);
  const ranked = standings
    .filter(({ rank, seat }) => seat !== NONE || rank <= 5)
    .map((standing) => ({
      name: state.nameOf(standing),
      colour: state.markOf(standing),
      left: false,
      you: standing === state.ownStanding,
      cells: [ordinal(standing.rank), count(standing.score)],
      fill: standing.score / best,
    }));
  const gone = roster.participants
    .filter(({ left }) => left)
    .map(({ name, colour, stats }) => ({
      name,
      colour,
      left: true,
      you: false,
      cells: ["", count(stats.get("flags") ?? 0)],
    }));
  return { ...describeEnd(state), columns: ["Place", "Flags"], rows: [...ranked, ...gone] };
}
