// The label beside a ghost: its price, what it does to the route, or why the server would refuse it.
import { MathUtils, type PerspectiveCamera, Vector3 } from "three";
import type { Builder } from "../input/builder";
import { detourM } from "../input/forecast";
import type { Match } from "../match/match";
import type { Survey } from "../net/messages";
import { element, fillIn } from "./dom";
import { count, describeDetour } from "./wording";

const ABOVE_GHOST_M = 1;

export class PriceTag {
  private readonly root = element("#price-tag");
  private readonly spot = new Vector3();

  constructor(
    private readonly match: Match,
    private readonly builder: Builder,
  ) {}

  update(camera: PerspectiveCamera, survey: Survey | null): void {
    const { root, match, spot } = this;
    const { held, plan, awaitsTap } = this.builder;
    const site = plan.at(-1);
    root.hidden = !held || !site;
    if (!held || !site) return;

    const price = held.cost * plan.length;
    const refused = survey?.accepted === false;
    root.classList.toggle("refused", refused);
    root.classList.toggle("dear", price > match.credits);
    fillIn(root, {
      price: plan.length > 1 ? `${plan.length} × ${held.cost} = ${count(price)}` : count(price),
      verdict: refused
        ? survey.reason
        : describeDetour(detourM(match.routes, survey?.routes ?? [])),
      prompt: awaitsTap && !refused ? "Tap again to build" : "",
    });

    const { cellM } = match.welcome.map;
    spot.set(
      (site.cellX + 0.5) * cellM,
      site.y + held.heightM + ABOVE_GHOST_M,
      (site.cellZ + 0.5) * cellM,
    );
    spot.project(camera);
    root.style.setProperty("--x", `${50 + 50 * MathUtils.clamp(spot.x, -1, 1)}%`);
    root.style.top = `${50 - 50 * MathUtils.clamp(spot.y, -1, 0.8)}%`;
  }
}
