// Shows the lobby, or the match or replay that the page's address names. Each is a load of the page.
import type { GameType } from "./engine/game_client";
import { MatchSession } from "./engine/match/match_session";
import { destinationOf, replayOf, splitTicket } from "./engine/net/address";
import { saveCredential } from "./engine/net/credentials";
import { probeGraphics, Stage } from "./engine/render/stage";
import { ReplayViewer } from "./engine/replay/replay_viewer";
import { chosenQuality, type Quality, saveSetting } from "./engine/settings";
import { element, find } from "./engine/ui/dom";
import { StatusCard } from "./engine/ui/status_card";
import { openLobby } from "./lobby/lobby";

function setUpQuality(stage: Stage, initial: Quality): void {
  const shadows = find("#quality", HTMLInputElement);
  shadows.checked = initial === "high";
  shadows.addEventListener("change", () => {
    const quality = shadows.checked ? "high" : "low";
    stage.setQuality(quality);
    saveSetting("quality", quality);
  });
}

function show(statusCard: StatusCard, start: (stage: Stage) => { stop(): void }): void {
  const suitable = probeGraphics();
  if (!suitable) {
    statusCard.explain({
      title: "Redoubt needs WebGL 2",
      text: "This browser has none, or has it switched off. Turn on graphics acceleration, or try another browser.",
      actions: [],
    });
    return;
  }
  const quality = chosenQuality() ?? suitable;
  const stage = new Stage(find("#field", HTMLCanvasElement), quality);
  setUpQuality(stage, quality);
  const showing = start(stage);
  element("#field").addEventListener("webglcontextlost", () => {
    const text = "The browser took the graphics device away from this page.";
    showing.stop();
    statusCard.explain({ title: "The picture was lost", text, actions: ["retry"] });
  });
}

/** Moves a ticket out of the address bar, where it could be copied with the link. Returns whether there was one. */
function takeTicketFromUrl(): boolean {
  const { ticket, page } = splitTicket(location.href);
  if (ticket === null) return false;
  saveCredential("ticket", ticket);
  history.replaceState(null, "", page);
  return true;
}

export function startShell(games: readonly GameType[]): void {
  // A page that comes back from the browser's history has lost its socket, or its list is stale.
  window.addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
  // A link that differs from this page's only by its #ticket loads no new page.
  window.addEventListener("hashchange", () => {
    if (takeTicketFromUrl()) location.reload();
  });
  takeTicketFromUrl();
  const statusCard = new StatusCard();
  const destination = destinationOf(location.href);
  const replay = replayOf(location.href);
  if (replay) {
    show(statusCard, (stage) => new ReplayViewer(games, replay, stage, statusCard));
  } else if (destination) {
    show(statusCard, (stage) => new MatchSession(games, destination, stage, statusCard));
  } else {
    statusCard.hide();
    openLobby(games, statusCard);
  }
}
