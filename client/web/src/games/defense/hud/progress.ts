// How the match is going: the base, the wave, the clock, and a boss's health.
import { type DefenseSnapshot, Goal } from "redoubt-client/defense";
import { element, setText } from "../../../engine/ui/dom";
import { count, minutes } from "../../../engine/ui/format";
import { showIcon } from "../../../engine/ui/icons";
import type { DefenseState } from "../state";
import { ICONS } from "./icons";

const LOW_HEALTH = 0.3;
const HURT_MS = 700;

export class Progress {
  private baseHealth = 0;

  constructor(private readonly state: DefenseState) {
    showIcon(element("#boss .icon"), "boss", ICONS);
    setText(element("#clock-label"), state.rules.goal === Goal.Survive ? "Time left" : "Time");
  }

  update({ baseHealth, wave, enemiesAlive, bossHealth }: DefenseSnapshot): void {
    const { rules } = this.state;
    const { elapsedS, over } = this.state.match;
    const share = Math.max(0, baseHealth) / rules.baseHealth;
    setText(element("#base-health"), count(Math.ceil(Math.max(0, baseHealth))));
    element("#base-gauge").style.setProperty("--full", String(share));
    element("#base-gauge").classList.toggle("low", share < LOW_HEALTH);
    if (baseHealth < this.baseHealth) flash(element("#hurt"));
    this.baseHealth = baseHealth;

    const waves = rules.waveStartsS.length;
    const unnumbered = rules.goal === Goal.Endless || wave > waves;
    element("#waves").hidden = !this.state.hasWaves;
    setText(element("#wave"), unnumbered ? wave : `${wave} / ${waves}`);
    setText(element("#enemies"), count(enemiesAlive));
    const clockS = rules.goal === Goal.Survive ? rules.durationS - elapsedS : Math.floor(elapsedS);
    setText(element("#clock"), minutes(clockS));
    element("#boss").hidden = bossHealth <= 0 || over;
    element("#boss .gauge").style.setProperty("--full", String(bossHealth));
  }
}

/** One at a time, so that a stream of arrivals pulses slowly and never flickers. */
function flash(border: HTMLElement): void {
  if (border.getAnimations().length === 0) border.animate({ opacity: [0, 1, 0] }, HURT_MS);
}
