// Joins the match that the page's address names. Another match is another load of the page.
import { Game } from "./game";
import { element, find } from "./hud/dom";
import { inviteLink, offerInvite } from "./hud/invite";
import { Notice } from "./hud/notice";
import { toast } from "./hud/toast";
import { explainEnding } from "./hud/wording";
import type { Match } from "./match/match";
import { matchIdOf, matchUrl, socketUrl } from "./net/address";
import { Connection } from "./net/connection";
import { NONE, type Welcome } from "./net/messages";
import { probeGraphics, type Quality, Stage } from "./scene/stage";
import { chosenQuality, cleanName, playerName, remember } from "./settings";

const notice = new Notice();

function join(stage: Stage): void {
  let game: Game | undefined;
  const hello = {
    matchId: matchIdOf(location.href),
    name: playerName(),
    colour: NONE,
    spectator: false,
  };
  const connection = new Connection(socketUrl(location.href), hello, {
    onMessage(message) {
      if (message.type !== "welcome") {
        game?.receive(message);
        return;
      }
      game = new Game(message, connection, stage);
      showAddress(message);
      offerRenaming(hello.name, game.match, connection);
      notice.hide();
    },
    onEnd(ending) {
      game?.stop();
      // The result needs no connection, and is what the player wants to read.
      if (!game?.match.over) notice.explain(explainEnding(ending));
    },
  });
}

function showAddress({ matchId, inviteUrl }: Welcome): void {
  history.replaceState(null, "", matchUrl(location.href, matchId));
  offerInvite(inviteLink(inviteUrl, location.href));
}

/** A name travels only in Hello, so a new one means joining again, and taking the vacant seat. */
function offerRenaming(current: string, match: Match, connection: Connection): void {
  const field = find("#name", HTMLInputElement);
  field.value = current;
  field.addEventListener("change", () => {
    field.value = cleanName(field.value) || current;
    field.blur();
    if (!remember("name", field.value)) {
      toast("This browser does not let the page keep a name.", "bad");
    } else if (match.over || match.roster.seats.some(({ connected }) => !connected)) {
      toast("Your new name shows from the next match on.");
    } else if (field.value !== current) {
      notice.announce("Changing your name…");
      connection.close(() => {
        location.reload();
      });
    }
  });
}

function offerQuality(stage: Stage, initial: Quality): void {
  const shadows = find("#quality", HTMLInputElement);
  shadows.checked = initial === "high";
  shadows.addEventListener("change", () => {
    const quality = shadows.checked ? "high" : "low";
    stage.setQuality(quality);
    remember("quality", quality);
    shadows.blur();
  });
}

function main(): void {
  const suitable = probeGraphics();
  if (!suitable) {
    notice.announce(
      "Redoubt needs WebGL 2",
      "This browser has none, or has it switched off. Turn on graphics acceleration, or try another browser.",
    );
    return;
  }
  const quality = chosenQuality() ?? suitable;
  const stage = new Stage(find("#field", HTMLCanvasElement), quality);
  offerQuality(stage, quality);
  element("#field").addEventListener("webglcontextlost", () => {
    const text = "The browser took the graphics device away from this page.";
    notice.explain({ title: "The picture was lost", text, retry: true });
  });
  // A page that comes back from the browser's history has lost its socket.
  window.addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
  join(stage);
}

main();
