// What the result says of a tower defense match.
import { Phase } from "redoubt-client";
import { type DefenseSnapshot, type Figures, Goal } from "redoubt-client/defense";
import type { ResultRow, ResultSummary } from "../../../engine/game_client";
import { count, titleOf } from "../../../engine/ui/format";
import type { DefenseState } from "../state";

const COLUMNS = ["kills", "built", "earned", "spent", "given"] as const;
const NO_FIGURES: Figures = { earned: 0, spent: 0, given: 0, built: 0 };

export type PlayerResult = Pick<ResultRow, "name" | "colour" | "left" | "you"> &
  Record<(typeof COLUMNS)[number], number>;

const HONOURS = [
  ["kills", "Slayer"],
  ["built", "Architect"],
  ["given", "Patron"],
] as const;

/** Each goes to the one player who is ahead of all the others. Nobody wins one alone. */
export function honoursOf(result: PlayerResult, all: readonly PlayerResult[]): string[] {
  const others = all.filter((other) => other !== result);
  return HONOURS.filter(
    ([figure]) => others.length > 0 && others.every((other) => other[figure] < result[figure]),
  ).map(([, honour]) => honour);
}

/**
 * Everyone who played, most kills first. The roster's statistics come just after the last snapshot,
 * and older replays have none. Without them, the snapshot's are used for those who hold a seat.
 */
export function playerResults(state: DefenseState): PlayerResult[] {
  const { roster, seat, welcome } = state.match;
  const results = roster.participants.some(({ stats }) => stats.size > 0)
    ? roster.participants.map(({ id, name, colour, left, stats }) => {
        const [kills, built, earned, spent, given] = COLUMNS.map((stat) => stats.get(stat) ?? 0);
        return {
          name,
          colour,
          left,
          you: id === seat?.participant,
          kills,
          built,
          earned,
          spent,
          given,
        };
      })
    : roster.seats.map(({ player, name, colour }) => ({
        name,
        colour,
        left: false,
        you: player === welcome.player,
        kills: state.scoreOf(player).kills,
        ...(state.latest?.figures.at(player) ?? NO_FIGURES),
      }));
  return results.sort((a, b) => b.kills - a.kills);
}

function verdictOf(
  { rules, mode }: DefenseState,
  { phase, wave, baseHealth }: DefenseSnapshot,
): Pick<ResultSummary, "outcome" | "story" | "detail" | "failed"> {
  const { ending, failed } = mode.current;
  if (failed) {
    const story = "The match was stopped. Its author will want to see this error.";
    return { outcome: "This mode's script failed", story, detail: ending, failed };
  }
  const won = phase === Phase.Won;
  const base = won ? "The base stands." : baseHealth <= 0 ? "The base has fallen." : "";
  return {
    outcome: won ? "Victory" : rules.goal === Goal.Endless ? `Wave ${wave}` : "Defeat",
    story: ending === "" ? base : "",
    detail: ending,
  };
}

export function summarise(state: DefenseState, latest: DefenseSnapshot): ResultSummary {
  const { wave, baseHealth } = latest;
  const results = playerResults(state);
  return {
    ...verdictOf(state, latest),
    totals: [
      ...(state.hasWaves ? [["Waves", String(wave)] as const] : []),
      ["Slain", count(results.reduce((sum, { kills }) => sum + kills, 0))],
      ["Base left", `${Math.ceil((100 * Math.max(0, baseHealth)) / state.rules.baseHealth)}%`],
    ],
    columns: COLUMNS.map(titleOf),
    rows: results.map((result) => ({
      ...result,
      cells: COLUMNS.map((column) => count(result[column])),
      remark: honoursOf(result, results).join(" · "),
      fill: result.kills / Math.max(1, results[0].kills),
    })),
  };
}
