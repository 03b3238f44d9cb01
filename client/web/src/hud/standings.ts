// A table of the players and their figures.
import type { Match } from "../match/match";
import { cssColour, playerColour } from "../scene/palette";
import { copyOf, element, setText } from "./dom";

export function showStandings(table: HTMLElement, match: Match): void {
  const standings = match.standings().sort((a, b) => b.kills - a.kills || a.player - b.player);
  while (table.children.length > standings.length) table.lastElementChild?.remove();
  while (table.children.length < standings.length) table.append(copyOf("#standing"));
  table.querySelectorAll("tr").forEach((row, rank) => {
    const { player, name, connected, kills, structures, credits } = standings[rank];
    row.style.setProperty("--player", cssColour(playerColour(player)));
    row.classList.toggle("you", player === match.welcome.player);
    row.classList.toggle("away", !connected);
    setText(element(".name", row), name);
    setText(element(".kills", row), kills);
    setText(element(".structures", row), structures);
    setText(element(".credits", row), credits);
  });
}
