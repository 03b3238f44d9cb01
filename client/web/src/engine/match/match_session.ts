// A page in a live match: its seat, its connection, and what it shows while that is down.
import {
  browserNetwork,
  Connection,
  type Disconnect,
  Farewell,
  type Goodbye,
  type Listener,
  NoticeKind,
  type ServerMessage,
  socketUrl,
  type Welcome,
} from "redoubt-client";
import type { GameType } from "../game_client";
import { type Destination, matchUrl, replayUrl, withSite } from "../net/address";
import { fetchReplayIndex } from "../net/api";
import { clientKey } from "../net/client_key";
import { savedCredentials } from "../net/credentials";
import { RENEW_MS, SeatTokens } from "../net/seat_tokens";
import type { Stage } from "../render/stage";
import { waitForRecording } from "../replay/recording";
import { browserStore, savedProfile, tabStore } from "../settings";
import { Announcements } from "../ui/announcements";
import { AnnouncementBanners, showReconnecting } from "../ui/banners";
import {
  explainDisconnect,
  explainUnknownGame,
  NO_QUICK_PLAY,
  SEAT_LOST,
} from "../ui/disconnect_messages";
import { find } from "../ui/dom";
import { inviteLink, setUpInvite } from "../ui/invite";
import { askForCredentials } from "../ui/login";
import type { StatusCard } from "../ui/status_card";
import { toast } from "../ui/toast";
import type { Match } from "./match";
import { MatchView } from "./match_view";

/** A token from the match before may overcome these refusals, if this one is its rematch. */
const ENTRY_REFUSALS = new Set([
  Farewell.WrongPassword,
  Farewell.BadTicket,
  Farewell.MatchFull,
  Farewell.Locked,
]);

export class MatchSession implements Listener {
  private readonly seatTokens = new SeatTokens(tabStore, browserStore, Date.now);
  private readonly announcements = new Announcements(tabStore, Date.now);
  private readonly banners = new AnnouncementBanners(this.announcements);
  private connection: Connection;
  private view: MatchView | undefined;
  private triedEarlierToken = false;
  /** Why the server said that it would be away. Attempts that get no answer add nothing to it. */
  private announcedCause: string | null = null;

  constructor(
    private readonly games: readonly GameType[],
    private readonly destination: Destination,
    private readonly stage: Stage,
    private readonly statusCard: StatusCard,
  ) {
    this.connection = this.connect();
    const retryNow = () => {
      this.connection.retryNow();
    };
    window.addEventListener("online", retryNow);
    document.addEventListener("visibilitychange", retryNow);
    // The browser may keep a page that is left, and its socket would go on holding the seat.
    window.addEventListener("pagehide", () => {
      this.connection.close();
      this.seatTokens.release();
    });
    setInterval(() => {
      this.seatTokens.renew();
    }, RENEW_MS);
  }

  stop(): void {
    this.connection.close();
    this.view?.stop();
    this.announcements.clearDrain();
    this.banners.update();
    showReconnecting(null);
  }

  onMessage(message: Exclude<ServerMessage, Goodbye>): void {
    const { view } = this;
    const wasOver = view?.match.over;
    if (message.type === "notice" && message.kind === NoticeKind.Announcement) {
      const forChat = this.announcements.receive(message);
      this.banners.update();
      if (!forChat) return;
    }
    // Before the view hears of the rematch, since it may then leave this page.
    if (message.type === "roster" && message.rematchId)
      this.seatTokens.carryInto(message.rematchId);
    if (message.type === "welcome") this.enter(message);
    else view?.receive(message);
    if (view?.match.over && !wasOver) void showReplayLink(view.match);
    if (message.type === "snapshot") this.statusCard.hide();
  }

  onInterruption(disconnect: Disconnect): void {
    const reason = disconnect.type === "goodbye" ? disconnect.reason : null;
    const stopping = reason === Farewell.ShuttingDown;
    const latest = explainDisconnect(disconnect).text;
    if (stopping || reason === Farewell.Recovering) this.announcedCause = latest;
    else if ("message" in disconnect) this.announcedCause = null;
    const text = this.announcedCause ?? latest;
    if (stopping) this.announcements.endCountdown();
    if (this.view?.match.latest) showReconnecting(text);
    else if (stopping && this.destination.matchId === "") this.statusCard.explain(NO_QUICK_PLAY);
    else this.statusCard.wait("Connecting…", `${text} Trying again.`);
  }

  onSeatLost(): void {
    this.seatTokens.forget();
    if (!this.view) return;
    // To join as a newcomer is the player's choice.
    this.stop();
    if (!this.view.match.over) this.statusCard.explain(SEAT_LOST);
  }

  onEnd(disconnect: Disconnect): void {
    this.stop();
    const reason = disconnect.type === "goodbye" ? disconnect.reason : null;
    if (reason === Farewell.Replaced) this.seatTokens.yield();
    // The result needs no connection, and is what the player wants to read.
    if (this.view?.match.over) return;
    if (reason !== null && ENTRY_REFUSALS.has(reason) && this.tryEarlierToken()) return;
    const explanation = explainDisconnect(disconnect);
    if (reason === Farewell.WrongPassword || reason === Farewell.BadTicket) {
      void askForCredentials(this.statusCard, explanation.text).then(() => {
        if (this.view) location.reload();
        else this.connection = this.connect();
      });
    } else {
      this.statusCard.explain(explanation);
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
    if (this.view || this.triedEarlierToken || !this.wantsNamedSeat) return false;
    this.triedEarlierToken = true;
    const { matchId } = this.destination;
    const token = this.seatTokens.has(matchId) ? "" : this.seatTokens.latestOutside(matchId);
    if (token !== "") this.connection = this.connect(token);
    return token !== "";
  }

  private connect(earlierToken = ""): Connection {
    const { matchId, spectator, game } = this.destination;
    const token = earlierToken || (this.wantsNamedSeat ? this.seatTokens.claim(matchId) : "");
    const credentials = { token, clientKey: clientKey(), ...savedCredentials() };
    const hello = { matchId, game, spectator, ...savedProfile(), ...credentials };
    this.statusCard.wait(matchId === "" ? "Finding a match…" : "Connecting…");
    const url = withSite(socketUrl(location.href), location.href);
    return new Connection(browserNetwork(url), hello, this);
  }

  private enter(welcome: Welcome): void {
    const type = this.games.find(({ name }) => name === welcome.game);
    if (!type) {
      this.stop();
      this.statusCard.explain(explainUnknownGame(welcome.game));
      return;
    }
    const { matchId, inviteUrl, token } = welcome;
    this.seatTokens.hold(matchId, token);
    this.announcedCause = null;
    showReconnecting(null);
    // The server repeats those that still stand.
    this.announcements.clear();
    this.banners.update();
    if (this.view) {
      const { match } = this.view;
      const reseated = match.welcome.player !== welcome.player;
      this.view.receive(welcome);
      if (reseated && !match.spectating)
        toast("Your seat was given up while you were away. You have a new one.");
      return;
    }
    history.replaceState(null, "", matchUrl(location.href, matchId, this.destination.spectator));
    this.view = new MatchView(type, welcome, this.connection, this.stage);
    // After the menu's own listeners: until it has closed, the link cannot be selected to copy.
    setUpInvite(inviteLink(inviteUrl, matchUrl(location.href, matchId)));
  }
}

/** Puts a link on the result's card, once the server has recorded the match to its end. */
async function showReplayLink({ welcome: { matchId }, latest }: Match): Promise<void> {
  const link = find("#watch-replay", HTMLAnchorElement);
  link.href = replayUrl(location.href, matchId);
  link.hidden = !(await waitForRecording(latest?.tick ?? 0, () => fetchReplayIndex(matchId)));
}
