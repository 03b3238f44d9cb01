// Shows the lobby, or the match or replay that the page's address names. Each is a load of the page.
import { element, find } from "./engine/ui/dom";
import { Notice } from "./engine/ui/status_card";
import { openLobby } from "./lobby/lobby";
import { destinationOf, replayOf, splitTicket } from "./engine/net/address";
import { keepPass } from "./engine/net/credentials";
import { Viewer } from "./engine/replay/replay_viewer";
import { probeGraphics, type Quality, Stage } from "./engine/render/stage";
import { chosenQuality, remember } from "./engine/settings";
import { Visit } from "./engine/match/match_session";

const notice = new Notice();

function offerQuality(stage: Stage, initial: Quality): void {
  const shadows = find("#quality", HTMLInputElement);
  shadows.checked = initial === "high";
  shadows.addEventListener("change", () => {
    const quality = shadows.checked ? "high" : "low";
    stage.setQuality(quality);
    remember("quality", quality);
  });
}

function show(start: (stage: Stage) => { stop(): void }): void {
  const suitable = probeGraphics();
  if (!suitable) {
    notice.explain({
      title: "Redoubt needs WebGL 2",
      text: "This browser has none, or has it switched off. Turn on graphics acceleration, or try another browser.",
      remedies: [],
    });
    return;
  }
  const quality = chosenQuality() ?? suitable;
  const stage = new Stage(find("#field", HTMLCanvasElement), quality);
  offerQuality(stage, quality);
  const showing = start(stage);
  element("#field").addEventListener("webglcontextlost", () => {
    const text = "The browser took the graphics device away from this page.";
    showing.stop();
    notice.explain({ title: "The picture was lost", text, remedies: ["retry"] });
  });
}

/** Moves a ticket out of the address bar, whence it would be copied. Returns whether there was one. */
function pocketTicket(): boolean {
  const { ticket, page } = splitTicket(location.href);
  if (ticket === null) return false;
  keepPass("ticket", ticket);
  history.replaceState(null, "", page);
  return true;
}

function main(): void {
  // A page that comes back from the browser's history has lost its socket, or its list is stale.
  window.addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
  // A link that differs from this page's only by its #ticket loads no new page.
  window.addEventListener("hashchange", () => {
    if (pocketTicket()) location.reload();
  });
  pocketTicket();
  const destination = destinationOf(location.href);
  const replay = replayOf(location.href);
  if (replay) {
    show((stage) => new Viewer(replay, stage, notice));
  } else if (destination) {
    show((stage) => new Visit(destination, stage, notice));
  } else {
    notice.hide();
    openLobby(notice);
  }
}

main();
