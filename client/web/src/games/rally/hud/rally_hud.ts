// Rally's panels: the score and the clock, the top list, the speed and the boost.
import { Phase, type Send } from "redoubt-client";
import { HORN, SWITCH_TEAM } from "redoubt-client/rally";
import { element, fillIn, onClick, setText, showRows } from "../../../engine/ui/dom";
import { count, minutes } from "../../../engine/ui/format";
import { applyPlayerColour } from "../../../engine/ui/profile";
import { type RallyState, teamName } from "../state";
import { ordinal } from "./descriptions";

const LEADERS = 5;

export class RallyHud {
  private readonly speed = element("#rally-speed b");
  private readonly boost = element("#rally-boost");

  constructor(
    private readonly state: RallyState,
    send: Send,
  ) {
    element("#hud").classList.add("rally");
    element("#rally-place").hidden = element("#rally-flags").hidden = state.hasTeams;
    element("#rally-teams").hidden = !state.hasTeams;
    onClick("#rally-horn", () => send(HORN));
    onClick("#rally-switch", () => send(SWITCH_TEAM));
    onClick("#rally-follow", () => {
      state.followNext();
    });
  }

  update(): void {
    const { state } = this;
    const { match, followed, ownStanding } = state;
    const preparing = match.latest?.phase === Phase.Preparing;
    for (const id of ["#rally-status", "#rally-leaders"])
      element(id).hidden = preparing || match.over;
    for (const id of ["#rally-horn", "#rally-boost"]) element(id).hidden = match.spectating;
    element("#rally-pads").hidden = match.spectating || match.latest?.phase !== Phase.Running;
    element("#rally-follow").hidden = !match.spectating || !followed || match.over;
    if (followed) fillIn(element("#rally-follow"), { name: state.nameOf(followed) });
    element("#rally-carrying").hidden = !state.own?.carrying || match.over;

    const team = element("#rally-team");
    team.hidden = !preparing || !ownStanding?.team;
    if (ownStanding?.team) {
      applyPlayerColour(team, state.markOf(ownStanding));
      fillIn(team, { name: `You drive for ${teamName(ownStanding.team)}` });
    }
    this.showScore();
    this.showLeaders();
  }

  /** Call it in each frame. */
  showGauges(speedMps: number, boost: number): void {
    setText(this.speed, Math.round(Math.abs(speedMps) * 3.6));
    this.boost.style.setProperty("--full", boost.toFixed(2));
  }

  private showScore(): void {
    const { setup, status, match, followed } = this.state;
    const goal = setup.scoreToWin > 0 ? ` / ${count(setup.scoreToWin)}` : "";
    setText(element("#rally-place b"), followed ? ordinal(followed.rank) : "");
    setText(element("#rally-flags b"), count(followed?.score ?? 0) + goal);
    setText(element("#rally-clock b"), minutes(setup.durationS - match.elapsedS));
    showRows(
      element("#rally-teams"),
      "#rally-team-score",
      status.teamScores,
      (row, score, team) => {
        applyPlayerColour(row, team);
        fillIn(row, { label: teamName(team + 1), score: count(score) + goal });
      },
    );
  }

  private showLeaders(): void {
    const { state } = this;
    const { followed } = state;
    const listed = state.status.standings.filter(
      (each) => each.rank <= LEADERS || each === followed,
    );
    showRows(element("#rally-leaders ul"), "#rally-leader", listed, (row, standing) => {
      applyPlayerColour(row, state.markOf(standing));
      row.classList.toggle("you", standing === followed);
      fillIn(row, {
        rank: count(standing.rank),
        name: state.nameOf(standing),
        score: count(standing.score),
      });
    });
  }
}
