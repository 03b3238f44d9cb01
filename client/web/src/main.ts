// Shows the lobby, or joins the match that the page's address names. Each is a load of the page.
import { Game } from "./game";
import { element, find } from "./hud/dom";
import { inviteLink, offerInvite } from "./hud/invite";
import { Notice } from "./hud/notice";
import { explainEnding } from "./hud/wording";
import { openLobby } from "./lobby/lobby";
import { type Destination, destinationOf, matchUrl, socketUrl } from "./net/address";
import { Connection } from "./net/connection";
import { probeGraphics, type Quality, Stage } from "./scene/stage";
import { chosenQuality, remember, savedProfile } from "./settings";

const notice = new Notice();

function join(destination: Destination, stage: Stage): void {
  let game: Game | undefined;
  const hello = { ...destination, ...savedProfile() };
  const connection = new Connection(socketUrl(location.href), hello, {
    onMessage(message) {
      if (message.type !== "welcome") {
        game?.receive(message);
        if (message.type === "snapshot") notice.hide();
        return;
      }
      const { matchId, inviteUrl } = message;
      history.replaceState(null, "", matchUrl(location.href, matchId, destination.spectator));
      game = new Game(message, connection, stage);
      // After the menu's own listeners: until it has closed, the link cannot be selected to copy.
      offerInvite(inviteLink(inviteUrl, matchUrl(location.href, matchId)));
    },
    onEnd(ending) {
      game?.stop();
      // The result needs no connection, and is what the player wants to read.
      if (!game?.match.over) notice.explain(explainEnding(ending));
    },
  });
  element("#field").addEventListener("webglcontextlost", () => {
    const text = "The browser took the graphics device away from this page.";
    game?.stop();
    connection.close();
    notice.explain({ title: "The picture was lost", text, remedies: ["retry"] });
  });
  // The browser may keep a page that is left, and its socket would go on holding the seat.
  window.addEventListener("pagehide", () => {
    connection.close();
  });
}

function offerQuality(stage: Stage, initial: Quality): void {
  const shadows = find("#quality", HTMLInputElement);
  shadows.checked = initial === "high";
  shadows.addEventListener("change", () => {
    const quality = shadows.checked ? "high" : "low";
    stage.setQuality(quality);
    remember("quality", quality);
  });
}

function play(destination: Destination): void {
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
  notice.wait(destination.matchId === "" ? "Finding a match…" : "Connecting…");
  join(destination, stage);
}

function main(): void {
  // A page that comes back from the browser's history has lost its socket, or its list is stale.
  window.addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
  const destination = destinationOf(location.href);
  if (destination) {
    play(destination);
  } else {
    notice.hide();
    openLobby();
  }
}

main();
