// Asks the server what the planned builds would do, and holds the answer that still applies.
import type { DefenseSurvey, Route, Site } from "redoubt-client/defense";
import { sameSite } from "../state";

const LEAST_GAP_S = 0.12;
/** Credits and other players' builds change the answer under a still pointer. */
const REFRESH_S = 1;
const STRAY_M = 1;

/** In whole metres, how much longer the route that changes most would be. */
export function detourM(now: readonly Route[], then: readonly Route[]): number {
  if (now.length !== then.length) return 0;
  return then
    .map(({ lengthM }, spawn) => Math.round(lengthM - now[spawn].lengthM))
    .reduce((most, change) => (Math.abs(change) > Math.abs(most) ? change : most), 0);
}

/** Those of the routes after a build that stray from where they run now. */
export function changedRoutes(now: readonly Route[], then: readonly Route[]): Route[] {
  if (now.length !== then.length) return [];
  return then.filter(({ points }, spawn) =>
    points.some(({ x, z }, i) => {
      const before = now[spawn].points.at(i) ?? now[spawn].points.at(-1);
      return !before || Math.hypot(x - before.x, z - before.z) > STRAY_M;
    }),
  );
}

function samePlan(a: readonly Site[], b: readonly Site[]): boolean {
  return a.length === b.length && a.every((site, index) => sameSite(site, b[index]));
}

export class BuildPreview {
  survey: DefenseSurvey | null = null;
  private question: { readonly kind: number; readonly plan: readonly Site[] } | null = null;
  /** Of the first Preview that put this question. Earlier Surveys are about something else. */
  private firstSequence = Infinity;
  private askedS = -Infinity;

  /** `ask` sends a Preview and returns its sequence number. */
  constructor(private readonly ask: (kind: number, plan: readonly Site[]) => number) {}

  update(kind: number | null, plan: readonly Site[], nowS: number): void {
    if (kind === null || plan.length === 0) {
      this.pose(null);
      return;
    }
    if (this.question?.kind !== kind || !samePlan(this.question.plan, plan))
      this.pose({ kind, plan });
    if (nowS - this.askedS < (this.firstSequence === Infinity ? LEAST_GAP_S : REFRESH_S)) return;
    this.firstSequence = Math.min(this.firstSequence, this.ask(kind, plan));
    this.askedS = nowS;
  }

  receive(survey: DefenseSurvey): void {
    if (survey.sequence >= this.firstSequence) this.survey = survey;
  }

  private pose(question: BuildPreview["question"]): void {
    this.question = question;
    this.survey = null;
    this.firstSequence = Infinity;
  }
}
