// Why the server would refuse a move, as far as the page can tell before making it. Each function
// gives a sentence, or "" if it knows of no reason. The server still has the last word.
import {
  type GameMap,
  NONE,
  type Point,
  type Site,
  type Structure,
  type StructureKind,
  type Survey,
} from "redoubt-client";
import type { Match } from "../../../engine/match/match";

export interface PlanCheck {
  /** For each site of the plan. */
  readonly refused: readonly boolean[];
  /** Why the first refused site is refused. */
  readonly reason: string;
}

function moveRefusal(match: Match): string {
  if (match.over) return "The match is over.";
  return match.roster.paused ? "The match is paused." : "";
}

/** For selling, upgrading and retargeting alike. One whose builder has left is open to all. */
export function changeRefusal(match: Match, { owner }: Structure): string {
  if (owner === match.welcome.player || owner === NONE) return moveRefusal(match);
  return "Only its owner can sell or change it.";
}

export function sellRefusal(match: Match, structure: Structure): string {
  const overdue = "Nothing can be sold until the overdue enemies are gone.";
  return changeRefusal(match, structure) || (match.latest?.waveOverdue ? overdue : "");
}

export function upgradeRefusal(match: Match, structure: Structure, next: StructureKind): string {
  const short = next.cost > creditsLeft(match);
  return changeRefusal(match, structure) || (short ? "Not enough credits to upgrade." : "");
}

/** Builds are judged in order, and only those that are accepted use up credits. */
export function checkPlan(
  match: Match,
  { cost }: StructureKind,
  plan: readonly Site[],
  survey: Survey | null,
): PlanCheck {
  let credits = creditsLeft(match);
  const reasons = plan.map((site, index) => {
    const reason =
      moveRefusal(match) ||
      groundRefusal(match.welcome.map, site) ||
      (match.taken(site) ? "Something is already there." : "") ||
      (cost > credits ? "Not enough credits." : "") ||
      (survey?.accepted[index] === false ? survey.reason : "");
    if (reason === "") credits -= cost;
    return reason;
  });
  return { refused: reasons.map(Boolean), reason: reasons.find(Boolean) ?? "" };
}

/** The player's credits, less the price of builds that the latest snapshot does not include. */
function creditsLeft({ credits, pending, latest, welcome }: Match): number {
  return pending
    .filter(({ acceptedAt }) => acceptedAt === null || acceptedAt > (latest?.tick ?? 0))
    .reduce((left, { kind }) => left - welcome.rules.structures[kind].cost, credits);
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
