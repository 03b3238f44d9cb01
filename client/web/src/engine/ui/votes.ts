// The pause button, and the vote that is under way.
import { type Ballot, Motion, NONE, Phase, type Send } from "redoubt-client";
import type { Match } from "../match/match";
import { element, fillIn, onClick } from "./dom";
import { showIcon } from "./icons";

export class Votes {
  private readonly root = element("#ballot");
  private ballot: Ballot | null = null;
  private closesAtS = 0;

  constructor(
    private readonly match: Match,
    send: Send,
  ) {
    const cast = (yes: boolean) => () => {
      const { ballot } = this;
      if (!ballot) return;
      const { motion, player } = ballot;
      const participant = motion === Motion.Kick ? (match.seatOf(player)?.participant ?? 0) : 0;
      send({ type: "vote", motion, player, participant, yes });
    };
    const propose = () => {
      const motion = match.roster.paused ? Motion.Resume : Motion.Pause;
      send({ type: "vote", motion, player: NONE, participant: 0, yes: true });
    };
    onClick("#yes", cast(true));
    onClick("#no", cast(false));
    onClick("#pause", propose);
    onClick("#resume", propose);
  }

  update(nowS: number): void {
    const { root, match } = this;
    const { ballot, paused } = match.roster;
    element("#paused").hidden = !paused;
    element("#resume").hidden = match.spectating || ballot !== null;
    element("#pause").hidden = match.spectating || match.latest?.phase !== Phase.Running;
    showIcon(element("#pause .icon"), paused ? "resume" : "pause");

    if (ballot && ballot !== this.ballot) this.closesAtS = nowS + ballot.secondsLeft;
    this.ballot = ballot;
    root.hidden = !ballot;
    if (!ballot) return;
    const { player } = match.welcome;
    const accused = ballot.motion === Motion.Kick && ballot.player === player;
    const voted = ballot.yes.includes(player) || ballot.no.includes(player);
    element(".actions", root).hidden = match.spectating || accused || voted;
    const leftS = Math.max(0, Math.ceil(this.closesAtS - nowS));
    fillIn(root, {
      question: this.question(ballot),
      tally: `${ballot.yes.length} of ${ballot.needed} votes · ${leftS} s`,
    });
  }

  private question({ motion, player }: Ballot): string {
    if (motion === Motion.Kick) return `Kick ${this.match.nameOf(player)}?`;
    return motion === Motion.Pause ? "Pause the match?" : "Resume the match?";
  }
}
