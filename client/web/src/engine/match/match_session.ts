// A page's stay in a live match: its seat, its connection, and what it shows while that is down.
import { Game } from "./match_view";
import { Announcements } from "../ui/announcements";
import { AnnouncementBanners, showReconnecting } from "../ui/banners";
import { find } from "../ui/dom";
import { explainEnding, NO_QUICK_PLAY, SEAT_LOST } from "../ui/disconnect_messages";
import { inviteLink, offerInvite } from "../ui/invite";
import type { Notice } from "../ui/status_card";
import { toast } from "../ui/toast";
import { askForPass } from "../ui/login";
import type { Match } from "./match";
import { type Destination, matchUrl, replayUrl, socketUrl, withSite } from "../net/address";
import { fetchReplayIndex } from "../net/api";
import { clientKey } from "../net/client_key";
import { Connection, type Listener } from "../../../../js/src/connection";
import type { Ending } from "../../../../js/src/monitored_socket";
import {
  Farewell,
  type Goodbye,
  NoticeKind,
  type ServerMessage,
  type Welcome,
} from "../../../../js/src/messages";
import { heldPass } from "../net/credentials";
import { RENEW_MS, Seats } from "../net/seat_tokens";
import { browserNetwork } from "../../../../js/src/network";
import { waitForRecording } from "../replay/recording";
import type { Stage } from "../render/stage";
import { browserStore, savedProfile, tabStore } from "../settings";

/** A token from the match before may get past these, if this one is its rematch. */
const TURNED_AWAY = new Set([
  Farewell.WrongPassword,
  Farewell.BadTicket,
  Farewell.MatchFull,
  Farewell.Locked,
]);

export class Visit implements Listener {
  private readonly seats = new Seats(tabStore, browserStore, Date.now);
  private readonly announcements = new Announcements(tabStore, Date.now);
  private readonly banners = new AnnouncementBanners(this.announcements);
  private connection: Connection;
  private game: Game | undefined;
  private triedEarlierToken = false;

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
    this.announcements.clearDrain();
    this.banners.update();
    showReconnecting(null);
  }

  onMessage(message: Exclude<ServerMessage, Goodbye>): void {
    const { game } = this;
    const wasOver = game?.match.over;
    if (message.type === "notice" && message.kind === NoticeKind.Announcement) {
      const forChat = this.announcements.receive(message);
      this.banners.update();
      if (!forChat) return;
    }
    // Before the game hears of the rematch, since it may then leave this page.
    if (message.type === "roster" && message.rematchId) this.seats.carryInto(message.rematchId);
    if (message.type === "welcome") this.enter(message);
    else game?.receive(message);
    if (game?.match.over && !wasOver) void offerReplay(game.match);
    if (message.type === "snapshot") this.notice.hide();
  }

  onInterruption(ending: Ending): void {
    const { text } = explainEnding(ending);
    const stopping = ending.type === "goodbye" && ending.reason === Farewell.ShuttingDown;
    if (stopping) this.announcements.endCountdown();
    if (this.game?.match.latest) showReconnecting(text);
    else if (stopping && this.destination.matchId === "") this.notice.explain(NO_QUICK_PLAY);
    else this.notice.wait("Connecting…", `${text} Trying again.`);
  }

  onSeatLost(): void {
    this.seats.forget();
    if (!this.game) return;
    // To join as a newcomer is the player's choice.
    this.stop();
    if (!this.game.match.over) this.notice.explain(SEAT_LOST);
  }

  onEnd(ending: Ending): void {
    this.stop();
    const reason = ending.type === "goodbye" ? ending.reason : null;
    if (reason === Farewell.Replaced) this.seats.yield();
    // The result needs no connection, and is what the player wants to read.
    if (this.game?.match.over) return;
    if (reason !== null && TURNED_AWAY.has(reason) && this.tryEarlierToken()) return;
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

  /** Whether a token can be used here. Quick play and spectators send none. */
  private get wantsNamedSeat(): boolean {
    return !this.destination.spectator && this.destination.matchId !== "";
  }

  /**
   * A link does not say whose rematch it is, and the player may have left before it was opened. So
   * the last match's token is tried once. Returns whether there was one to try.
   */
  private tryEarlierToken(): boolean {
    if (this.game || this.triedEarlierToken || !this.wantsNamedSeat) return false;
    this.triedEarlierToken = true;
    const { matchId } = this.destination;
    const token = this.seats.has(matchId) ? "" : this.seats.latestOutside(matchId);
    if (token !== "") this.connection = this.connect(token);
    return token !== "";
  }

  private connect(earlierToken = ""): Connection {
    const { matchId, spectator } = this.destination;
    const token = earlierToken || (this.wantsNamedSeat ? this.seats.claim(matchId) : "");
    const credentials = { token, clientKey: clientKey(), ...heldPass() };
    const hello = { matchId, spectator, ...savedProfile(), ...credentials };
    this.notice.wait(matchId === "" ? "Finding a match…" : "Connecting…");
    const url = withSite(socketUrl(location.href), location.href);
    return new Connection(browserNetwork(url), hello, this);
  }

  private enter(welcome: Welcome): void {
    const { matchId, inviteUrl, token } = welcome;
    this.seats.hold(matchId, token);
    showReconnecting(null);
    // The server repeats those that still stand.
    this.announcements.clear();
    this.banners.update();
    if (this.game) {
      const { match } = this.game;
      if (match.welcome.player === welcome.player) return;
      match.welcome = { ...match.welcome, player: welcome.player };
      if (!match.spectating)
        toast("Your seat was given up while you were away. You have a new one.");
      return;
    }
    history.replaceState(null, "", matchUrl(location.href, matchId, this.destination.spectator));
    this.game = new Game(welcome, this.connection, this.stage);
    // After the menu's own listeners: until it has closed, the link cannot be selected to copy.
    offerInvite(inviteLink(inviteUrl, matchUrl(location.href, matchId)));
  }
}

/** Puts a link on the result's card, once the server has recorded the match to its end. */
async function offerReplay({ welcome: { matchId }, latest }: Match): Promise<void> {
  const link = find("#watch-replay", HTMLAnchorElement);
  link.href = replayUrl(location.href, matchId);
  link.hidden = !(await waitForRecording(latest?.tick ?? 0, () => fetchReplayIndex(matchId)));
}
