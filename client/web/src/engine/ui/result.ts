// The end of a match: how it went, each player's figures, and the way to the rematch.
import { Goal, Phase, type Send, type Snapshot } from "redoubt-client";
import type { Match, PlayerResult } from "../match/match";
import { destinationOf, matchUrl } from "../net/address";
import { element, fillIn, onClick, setText, showRows } from "./dom";
import { count, describeMatch, minutes } from "./format";
import { applyPlayerColour } from "./profile";

const HONOURS = [
  ["kills", "Slayer"],
  ["built", "Architect"],
  ["given", "Patron"],
] as const;

/** Each goes to the one player who is ahead of all the others. Nobody wins one alone. */
export function honoursOf(result: PlayerResult, all: readonly PlayerResult[]): string[] {
  const others = all.filter((other) => other !== result);
  return HONOURS.filter(
    ([figure]) => others.length > 0 && others.every((other) => other[figure] < result[figure]),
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
    const results = match.results();
    const endless = match.welcome.rules.goal === Goal.Endless;
    fillIn(root, {
      setting: describeMatch(match.welcome),
      outcome: latest.phase === Phase.Won ? "Victory" : endless ? `Wave ${latest.wave}` : "Defeat",
      story: latest.phase === Phase.Won ? "The base stands." : "The base has fallen.",
      time: minutes(Math.floor(match.elapsedS)),
      waves: latest.wave,
      slain: count(results.reduce((sum, { kills }) => sum + kills, 0)),
      left: `${Math.ceil((100 * Math.max(0, latest.baseHealth)) / match.welcome.rules.baseHealth)}%`,
    });
    showRows(element("tbody", root), "#figures", results, (row, result) => {
      applyPlayerColour(row, result.colour);
      row.classList.toggle("you", result.you);
      row.style.setProperty("--full", String(result.kills / Math.max(1, results[0].kills)));
      element(".badge", row).hidden = !result.left;
      fillIn(row, { name: result.name, honours: honoursOf(result, results).join(" · ") });
      for (const figure of ["kills", "built", "earned", "spent", "given"] as const) {
        setText(element(`.${figure}`, row), count(result[figure]));
      }
    });
    this.showRematch();
  }

  private showRematch(): void {
    const { roster, spectating } = this.match;
    const open = roster.rematchId !== "";
    // Someone who came to play after the end is only watching this match, and may play the next.
    const watches = destinationOf(location.href)?.spectator ?? true;
    element("#rematch").hidden = !open && (spectating || !this.connected);
    setText(
      element("#rematch"),
      !open ? "Rematch" : watches ? "Watch the rematch" : "Join the rematch",
    );
    if (open && this.wantsRematch) {
      this.wantsRematch = false;
      location.assign(matchUrl(location.href, roster.rematchId, watches));
    }
  }
}
