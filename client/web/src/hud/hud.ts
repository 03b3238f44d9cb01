// The panels over the battlefield, which show the state of the match.
import type { Builder } from "../input/builder";
import type { Match } from "../match/match";
import { Phase, type Snapshot } from "../net/messages";
import { cssColour, playerColour } from "../scene/palette";
import { BuildBar } from "./build_bar";
import { element, setText } from "./dom";
import { showStandings } from "./standings";
import { describeNextWave, minutes } from "./wording";

const LOW_HEALTH = 0.3;

export class Hud {
  private readonly root = element("#hud");
  private readonly buildBar: BuildBar;

  constructor(
    private readonly match: Match,
    builder: Builder,
  ) {
    this.buildBar = new BuildBar(match, builder);
    this.root.style.setProperty("--player", cssColour(playerColour(match.welcome.player)));
    setText(element("#map-name"), match.welcome.map.name);
  }

  update(): void {
    const { match } = this;
    const { latest, roster } = match;
    if (!latest) return;
    this.root.hidden = false;
    this.root.dataset.phase = Phase[latest.phase];
    this.showProgress(latest);
    this.buildBar.update();
    showStandings(element("#players tbody"), match);
    setText(element("#spectators"), roster.spectators > 0 ? `${roster.spectators} watching` : "");
    element("#prepare").hidden = latest.phase !== Phase.Preparing;
    element("#result").hidden = !match.over;
    if (match.over) this.showResult(latest);
  }

  private showProgress({ baseHealth, wave, enemiesAlive }: Snapshot): void {
    const { rules } = this.match.welcome;
    const health = Math.max(0, baseHealth) / rules.baseHealth;
    setText(element("#base-health"), Math.ceil(Math.max(0, baseHealth)));
    element("#base-gauge").style.setProperty("--full", String(health));
    element("#base-gauge").classList.toggle("low", health < LOW_HEALTH);
    setText(element("#wave"), `${wave} / ${rules.waveStartsS.length}`);
    setText(element("#next-wave"), describeNextWave(this.match));
    setText(element("#time-left"), minutes(rules.durationS - this.match.elapsedS));
    setText(element("#enemies"), enemiesAlive.toLocaleString("en"));
  }

  private showResult({ phase, wave, baseHealth }: Snapshot): void {
    const won = phase === Phase.Won;
    const time = minutes(Math.floor(this.match.elapsedS));
    setText(element("#result h1"), won ? "Victory" : "Defeat");
    setText(
      element("#result p"),
      won
        ? `The base stood for ${time}, with ${Math.ceil(baseHealth)} health left.`
        : `The base fell after ${time}, in wave ${wave}.`,
    );
    showStandings(element("#result tbody"), this.match);
  }
}
