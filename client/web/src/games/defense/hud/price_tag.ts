// The label beside a ghost or a line of them: the price, the change to the route, and any refusal.
import type { Route } from "redoubt-client/defense";
import { MathUtils, type PerspectiveCamera, Vector3 } from "three";
import { element, fillIn } from "../../../engine/ui/dom";
import { count } from "../../../engine/ui/format";
import { detourM } from "../input/build_preview";
import type { Builder } from "../input/builder";
import type { PlanCheck } from "../input/refusals";
import type { DefenseState } from "../state";
import { describeDetour } from "./descriptions";

const ABOVE_GHOST_M = 1;

export class PriceTag {
  private readonly root = element("#price-tag");
  private readonly spot = new Vector3();

  constructor(
    private readonly state: DefenseState,
    private readonly builder: Builder,
  ) {}

  /** `routes` are as they would be after the plan, or empty if that is not known. */
  update(camera: PerspectiveCamera, routes: readonly Route[], verdict?: PlanCheck): void {
    const { root, state, spot } = this;
    const { held, plan, awaitsTap } = this.builder;
    const site = plan.at(-1);
    root.hidden = !held || !site;
    if (!held || !site || !verdict) return;

    const refusals = verdict.refused.filter(Boolean).length;
    const refused = refusals === plan.length;
    // Only what is built is paid for. If that is nothing, the tag shows what the whole would cost.
    const priced = refused ? plan.length : plan.length - refusals;
    const price = held.cost * priced;
    root.classList.toggle("refused", refusals > 0);
    root.classList.toggle("unaffordable", refused);
    fillIn(root, {
      price: plan.length > 1 ? `${priced} × ${held.cost} = ${count(price)}` : count(price),
      verdict: refused ? "" : describeDetour(detourM(state.routes, routes)),
      refusal:
        refusals === 0 || refused ? verdict.reason : `${refusals} refused. ${verdict.reason}`,
      prompt: awaitsTap && !refused ? "Tap again to build" : "",
    });

    const { cellM } = state.map;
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
