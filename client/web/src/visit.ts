// A page's stay in a live match: its seat, its connection, and what it shows while that is down.
import { Game } from "./game";
import { showReconnecting } from "./hud/banners";
import { find } from "./hud/dom";
import { explainEnding, SEAT_LOST } from "./hud/endings";
import { inviteLink, offerInvite } from "./hud/invite";
import type { Notice } from "./hud/notice";
import { askForPass } from "./lobby/door";
import { type Destination, matchUrl, replayUrl, socketUrl } from "./net/address";
import { fetchReplayIndex } from "./net/api";
import { Connection, type Listener } from "./net/connection";
import type { Ending } from "./net/line";
import { Farewell, type Goodbye, type ServerMessage, type Welcome } from "./net/messages";
import { heldPass } from "./net/pass";
import { RENEW_MS, Seats } from "./net/seats";
import { browserNetwork } from "./net/socket";
import type { Stage } from "./scene/stage";
import { browserStore, savedProfile, tabStore } from "./settings";

export class Visit implements Listener {
  private readonly seats = new Seats(tabStore, browserStore, Date.now);
  private connection: Connection;
  private game: Game | undefined;

  constructor(
    private readonly destination: Destination,
    private readonly stage: Stage,
    private readonly notice: Notice,
  ) {
    this.connection = this.connect();
    const hurry = () => {
      this.connection.hurry();
    };
    window.addEventListener("online", hurry);
    document.addEventListener("visibilitychange", hurry);
    // The browser may keep a page that is left, and its socket would go on holding the seat.
    window.addEventListener("pagehide", () => {
      this.connection.close();
      this.seats.release();
    });
    setInterval(() => {
      this.seats.renew();
    }, RENEW_MS);
  }

  stop(): void {
    this.connection.close();
    this.game?.stop();
    showReconnecting(null);
  }

  onMessage(message: Exclude<ServerMessage, Goodbye>): void {
    const { game } = this;
    const wasOver = game?.match.over;
    if (message.type === "welcome") this.enter(message);
    else game?.receive(message);
    if (game?.match.over && !wasOver) void offerReplay(game.match.welcome.matchId);
    if (message.type === "snapshot") this.notice.hide();
  }

  onInterruption(ending: Ending): void {
    const { text } = explainEnding(ending);
    if (this.game?.match.latest) showReconnecting(text);
    else this.notice.wait("Connecting…", `${text} Trying again.`);
  }

  onSeatLost(): void {
    this.seats.forget();
    if (!this.game) return;
    // The panels are made for one seat, so the next takes a new page.
    this.stop();
    if (!this.game.match.over) this.notice.explain(SEAT_LOST);
  }

  onEnd(ending: Ending): void {
    this.stop();
    const reason = ending.type === "goodbye" ? ending.reason : null;
    if (reason === Farewell.Replaced) this.seats.yield();
    // The result needs no connection, and is what the player wants to read.
    if (this.game?.match.over) return;
    const explanation = explainEnding(ending);
    if (reason === Farewell.WrongPassword || reason === Farewell.BadTicket) {
      void askForPass(this.notice, explanation.text).then(() => {
        if (this.game) location.reload();
        else this.connection = this.connect();
      });
    } else {
      this.notice.explain(explanation);
    }
  }

  private connect(): Connection {
    const { matchId, spectator } = this.destination;
    const token = spectator || matchId === "" ? "" : this.seats.claim(matchId);
    const hello = { matchId, spectator, token, ...savedProfile(), ...heldPass() };
    this.notice.wait(matchId === "" ? "Finding a match…" : "Connecting…");
    return new Connection(browserNetwork(socketUrl(location.href), "icon.svg"), hello, this);
  }

  private enter(welcome: Welcome): void {
    const { matchId, inviteUrl, token } = welcome;
    this.seats.hold(matchId, token);
    showReconnecting(null);
    if (this.game) return;
    history.replaceState(null, "", matchUrl(location.href, matchId, this.destination.spectator));
    this.game = new Game(welcome, this.connection, this.stage);
    // After the menu's own listeners: until it has closed, the link cannot be selected to copy.
    offerInvite(inviteLink(inviteUrl, matchUrl(location.href, matchId)));
  }
}

/** Puts a link on the result's card, if the server has recorded the match. */
async function offerReplay(matchId: string): Promise<void> {
  const link = find("#watch-replay", HTMLAnchorElement);
  link.href = replayUrl(location.href, matchId);
  link.hidden = !(await fetchReplayIndex(matchId).catch(() => null));
}
