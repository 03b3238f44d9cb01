// The end of a match: how it went, each player's figures, and the way to the rematch.
import type { Match, Standing } from "../match/match";
import { matchUrl } from "../net/address";
import type { Send } from "../net/encode";
import { Goal, Phase, type Snapshot } from "../net/messages";
import { element, fillIn, onClick, setText, showRows } from "./dom";
import { wearColour } from "./profile";
import { count, describeMatch, minutes } from "./wording";

const HONOURS = [
  ["kills", "Slayer"],
  ["built", "Architect"],
  ["given", "Patron"],
] as const;

/** Each goes to the one player who is ahead of all the others. Nobody wins one alone. */
export function honoursOf(standing: Standing, all: readonly Standing[]): string[] {
  const others = all.filter(({ player }) => player !== standing.player);
  return HONOURS.filter(
    ([figure]) => others.length > 0 && others.every((other) => other[figure] < standing[figure]),
  ).map(([, honour]) => honour);
}

export class Result {
  /** Without a connection, only a rematch that is already open can be joined. */
  connected = true;
  private readonly root = element("#result");
  private wantsRematch = false;

  constructor(
    private readonly match: Match,
    send: Send,
  ) {
    onClick("#rematch", () => {
      this.wantsRematch = true;
      if (match.roster.rematchId === "") send({ type: "rematch" });
    });
  }

  update(latest: Snapshot): void {
    const { root, match } = this;
    root.hidden = !match.over;
    if (root.hidden) return;
    const standings = match.standings();
    const endless = match.welcome.rules.goal === Goal.Endless;
    fillIn(root, {
      setting: describeMatch(match.welcome),
      outcome: latest.phase === Phase.Won ? "Victory" : endless ? `Wave ${latest.wave}` : "Defeat",
      story: latest.phase === Phase.Won ? "The base stands." : "The base has fallen.",
      time: minutes(Math.floor(match.elapsedS)),
      waves: latest.wave,
      slain: count(standings.reduce((sum, { kills }) => sum + kills, 0)),
      left: `${Math.ceil((100 * Math.max(0, latest.baseHealth)) / match.welcome.rules.baseHealth)}%`,
    });
    showRows(element("tbody", root), "#figures", standings, (row, standing) => {
      wearColour(row, standing.colour);
      row.classList.toggle("you", standing.player === match.welcome.player);
      row.style.setProperty("--full", String(standing.kills / Math.max(1, standings[0].kills)));
      fillIn(row, { name: standing.name, honours: honoursOf(standing, standings).join(" · ") });
      for (const figure of ["kills", "built", "earned", "spent", "given"] as const) {
        setText(element(`.${figure}`, row), count(standing[figure]));
      }
    });
    this.offerRematch();
  }

  private offerRematch(): void {
    const { roster, spectating } = this.match;
    const open = roster.rematchId !== "";
    element("#rematch").hidden = !open && (spectating || !this.connected);
    setText(
      element("#rematch"),
      !open ? "Rematch" : spectating ? "Watch the rematch" : "Join the rematch",
    );
    if (open && this.wantsRematch) {
      this.wantsRematch = false;
      location.assign(matchUrl(location.href, roster.rematchId, spectating));
    }
  }
}
