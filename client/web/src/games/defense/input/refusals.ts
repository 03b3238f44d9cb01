// Why the server would refuse a move, as far as the page can tell before making it. Each function
// gives a sentence, or "" if it knows of no reason. The server still has the last word.
import { type GameMap, NONE, type Point } from "redoubt-client";
import type { DefenseSurvey, Site, Structure, StructureKind } from "redoubt-client/defense";
import type { DefenseState } from "../state";

export interface PlanCheck {
  /** For each site of the plan. */
  readonly refused: readonly boolean[];
  /** Why the first refused site is refused. */
  readonly reason: string;
}

function moveRefusal(state: DefenseState): string {
  if (state.match.over) return "The match is over.";
  return state.match.roster.paused ? "The match is paused." : "";
}

/** For selling, upgrading and retargeting alike. One whose builder has left is open to all. */
export function changeRefusal(state: DefenseState, { owner }: Structure): string {
  if (owner === state.match.welcome.player || owner === NONE) return moveRefusal(state);
  return "Only its owner can sell or change it.";
}

export function sellRefusal(state: DefenseState, structure: Structure): string {
  const overdue = "Nothing can be sold until the overdue enemies are gone.";
  return changeRefusal(state, structure) || (state.latest?.waveOverdue ? overdue : "");
}

export function upgradeRefusal(
  state: DefenseState,
  structure: Structure,
  next: StructureKind,
): string {
  const short = next.cost > creditsLeft(state);
  return changeRefusal(state, structure) || (short ? "Not enough credits to upgrade." : "");
}

/** Builds are judged in order, and only those that are accepted use up credits. */
export function checkPlan(
  state: DefenseState,
  { cost }: StructureKind,
  plan: readonly Site[],
  survey: DefenseSurvey | null,
): PlanCheck {
  let credits = creditsLeft(state);
  const reasons = plan.map((site, index) => {
    const reason =
      moveRefusal(state) ||
      groundRefusal(state.map, site) ||
      (state.taken(site) ? "Something is already there." : "") ||
      (cost > credits ? "Not enough credits." : "") ||
      (survey?.accepted[index] === false ? survey.reason : "");
    if (reason === "") credits -= cost;
    return reason;
  });
  return { refused: reasons.map(Boolean), reason: reasons.find(Boolean) ?? "" };
}

/** The player's credits, less the price of builds that the latest snapshot does not include. */
function creditsLeft({ credits, pending, latest, rules }: DefenseState): number {
  return pending
    .filter(({ acceptedAt }) => acceptedAt === null || acceptedAt > (latest?.tick ?? 0))
    .reduce((left, { kind }) => left - rules.structures[kind].cost, credits);
}

function groundRefusal(map: GameMap, { cellX, cellZ }: Site): string {
  const [x, z] = [(cellX + 0.5) * map.cellM, (cellZ + 0.5) * map.cellM];
  const within = (centre: Point, radiusM: number) =>
    Math.hypot(x - centre.x, z - centre.z) < radiusM + map.cellM / 2;
  if (within(map.base, map.baseRadiusM)) return "That is too close to the base.";
  if (map.spawns.some((spawn) => within(spawn, map.spawnRadiusM))) {
    return "That is too close to where enemies come in.";
  }
  const forbidden = map.noBuild.some(
    ({ min, max }) => x >= min.x && x <= max.x && z >= min.z && z <= max.z,
  );
  return forbidden ? "This map allows no building there." : "";
}
