// The end of a match: how it went, each player's figures, and the way to the rematch.
import { Phase, type Send } from "redoubt-client";
import type { GameClient, ResultSummary } from "../game_client";
import type { Match } from "../match/match";
import { destinationOf, matchUrl } from "../net/address";
import { element, fillIn, find, onClick, setText, showRows } from "./dom";
import { count, minutes, titleOf } from "./format";
import { applyPlayerColour } from "./profile";

/** A column for each of the participants' statistics, in the server's order. */
function defaultResult({ latest, roster, seat }: Match): ResultSummary {
  const names = [...new Set(roster.participants.flatMap(({ stats }) => [...stats.keys()]))];
  return {
    outcome: latest?.phase === Phase.Won ? "Victory" : "Defeat",
    story: "",
    totals: [],
    columns: names.map(titleOf),
    rows: roster.participants.map(({ id, name, colour, left, stats }) => ({
      name,
      colour,
      left,
      you: id === seat?.participant,
      cells: names
        .map((stat) => stats.get(stat))
        .map((value) => (value === undefined ? "" : count(value))),
    })),
  };
}

/** Fills the cells after the first, which names the participant. */
function showCells(
  row: HTMLElement,
  tag: "th" | "td",
  columns: readonly string[],
  texts: readonly string[],
): void {
  while (row.children.length > columns.length + 1) row.lastElementChild?.remove();
  while (row.children.length < columns.length + 1) row.append(document.createElement(tag));
  columns.forEach((column, index) => {
    const cell = row.children[index + 1] as HTMLElement;
    cell.dataset.column = column;
    setText(cell, texts[index]);
  });
}

export class Result {
  /** Without a connection, only a rematch that is already open can be joined. */
  connected = true;
  private readonly root = element("#result");
  private wantsRematch = false;

  constructor(
    private readonly match: Match,
    private readonly game: GameClient,
    send: Send,
  ) {
    onClick("#rematch", () => {
      this.wantsRematch = true;
      if (match.roster.rematchId === "") send({ type: "rematch" });
    });
  }

  update(): void {
    const { root, match, game } = this;
    root.hidden = !match.over;
    if (root.hidden) return;
    const { outcome, story, detail, failed, totals, columns, rows } = {
      ...defaultResult(match),
      ...game.result?.(),
    };
    fillIn(root, { setting: game.setting, outcome, story, detail: detail ?? "" });
    root.classList.toggle("failed", failed ?? false);
    const time = ["Time", minutes(Math.floor(match.elapsedS))] as const;
    showRows(element(".totals", root), "#total", [time, ...totals], (total, [label, value]) => {
      fillIn(total, { label, value });
    });
    showCells(find("thead tr", HTMLTableRowElement, root), "th", columns, columns);
    showRows(element("tbody", root), "#result-row", rows, (row, result) => {
      applyPlayerColour(row, result.colour);
      row.classList.toggle("you", result.you);
      row.style.setProperty("--full", String(result.fill ?? 0));
      element(".badge", row).hidden = !result.left;
      fillIn(row, { name: result.name, remark: result.remark ?? "" });
      showCells(row, "td", columns, result.cells);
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
