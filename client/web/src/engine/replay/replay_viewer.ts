// A page that shows a replay: a spectator's MatchView, fed by a ReplayPlayer in place of a server.
import { decode, type Uplink } from "redoubt-client";
import type { GameType } from "../game_client";
import { MatchView } from "../match/match_view";
import { replayUrl } from "../net/address";
import { ApiError, fetchReplayIndex, fetchReplayPart } from "../net/api";
import type { Stage } from "../render/stage";
import { showReconnecting } from "../ui/banners";
import { explainUnknownGame } from "../ui/disconnect_messages";
import { element } from "../ui/dom";
import { messageOf } from "../ui/format";
import { setUpInvite } from "../ui/invite";
import { withLogin } from "../ui/login";
import type { StatusCard } from "../ui/status_card";
import { ChatHistory } from "./chat_history";
import { readReel } from "./reel";
import { ReelCache } from "./reel_cache";
import { ReplayControls } from "./replay_controls";
import { ReplayPlayer } from "./replay_player";

const RETRY_MS = 1000;
/** No answer, too many requests, and a proxy's or a server's "not now". */
const TRANSIENT_STATUSES = [0, 429, 502, 503, 504];

const NO_UPLINK: Uplink = {
  command: () => 0,
  preview: () => 0,
  input: () => undefined,
  echo: () => undefined,
  inspect: () => undefined,
  view: () => undefined,
};

/** Puts the viewer's buttons and help in the place of a live match's. */
function showReplayControls(): void {
  element("#hud").classList.add("replay");
  const controls = "#talk, #inspect, #menu .invite, #menu dl, .in-replay";
  for (const control of document.querySelectorAll<HTMLElement>(controls)) {
    control.hidden = !control.classList.contains("in-replay");
  }
}

export class ReplayViewer {
  private view: MatchView | undefined;

  constructor(
    private readonly games: readonly GameType[],
    private readonly id: string,
    stage: Stage,
    private readonly statusCard: StatusCard,
  ) {
    statusCard.wait("Loading the replay…");
    this.open(stage).catch(this.fail);
  }

  stop(): void {
    this.view?.stop();
  }

  private async open(stage: Stage): Promise<void> {
    const { id, statusCard } = this;
    const index = await this.withRetries(() => fetchReplayIndex(id));
    const welcome = decode(await this.withRetries(() => fetchReplayPart(id, "welcome")));
    if (welcome?.type !== "welcome") throw new Error("The replay does not start with its map.");
    const type = this.games.find(({ name }) => name === welcome.game);
    if (!type) {
      statusCard.explain(explainUnknownGame(welcome.game));
      return;
    }
    if (index.reels.length === 0) throw new Error("Nothing has been recorded of this match yet.");

    const load = async (reel: number) =>
      readReel(await this.withRetries(() => fetchReplayPart(id, `reels/${reel}`)));
    const chat = new ChatHistory(load, {
      position: () => replayPlayer.position,
      show: (lines) => {
        view.showChat(lines);
      },
    });
    const reelCache = new ReelCache(index.reels.length, async (number) => {
      try {
        const reel = await load(number);
        chat.record(number, reel);
        return reel;
      } catch (error) {
        this.fail(error);
        return new Promise<never>(() => undefined);
      }
    });
    const replayPlayer: ReplayPlayer = new ReplayPlayer(index, welcome.ticksPerSecond, reelCache, {
      show: (message) => {
        view.receive(message);
      },
      skip: (message) => {
        view.skip(message);
      },
      seeked: () => {
        chat.restore();
      },
    });
    const controls = new ReplayControls(replayPlayer, welcome.ticksPerSecond);
    let started = false;
    const view: MatchView = new MatchView(type, welcome, NO_UPLINK, stage, {
      observe: () => undefined,
      tickAt: (nowS) => {
        const tick = replayPlayer.tickAt(nowS);
        // A recorded pause takes no ticks. The only one that halts the scene is the viewer's.
        const { match } = view;
        match.roster = { ...match.roster, paused: !replayPlayer.playing };
        controls.update();
        element("#chat").classList.toggle("paused", !replayPlayer.playing && !replayPlayer.ended);
        if (!started && view.match.latest) statusCard.hide();
        started = view.match.latest !== null;
        return tick;
      },
    });
    this.view = view;
    showReplayControls();
    setUpInvite(replayUrl(location.href, id));
  }

  /** Repeats a call for as long as its error is transient. */
  private async withRetries<Reply>(call: () => Promise<Reply>): Promise<Reply> {
    for (;;) {
      try {
        const reply = await withLogin(this.statusCard, call);
        showReconnecting(null);
        return reply;
      } catch (error) {
        if (!(error instanceof ApiError && TRANSIENT_STATUSES.includes(error.status))) throw error;
        if (this.view?.match.latest) showReconnecting(error.message);
        else this.statusCard.wait("Loading the replay…", `${error.message} Trying again.`);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  private readonly fail = (error: unknown): void => {
    const gone = error instanceof ApiError && error.status === 404;
    this.stop();
    this.statusCard.explain({
      title: gone ? "No such replay" : "The replay cannot be played",
      text: messageOf(error),
      actions: gone ? [] : ["retry"],
    });
  };
}
