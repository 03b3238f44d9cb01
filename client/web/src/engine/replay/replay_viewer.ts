// A page that shows a replay: an ordinary spectator's game, fed by a projector in place of a server.
import { Game } from "../match/match_view";
import { showReconnecting } from "../ui/banners";
import { element } from "../ui/dom";
import { offerInvite } from "../ui/invite";
import type { Notice } from "../ui/status_card";
import { messageOf } from "../ui/format";
import { withPass } from "../ui/login";
import { replayUrl } from "../net/address";
import { ApiError, fetchReplayIndex, fetchReplayPart } from "../net/api";
import type { Uplink } from "../../../../js/src/connection";
import { decode } from "../../../../js/src/decode";
import type { Stage } from "../render/stage";
import { ChatHistory } from "./chat_history";
import { Projector } from "./replay_player";
import { readReel } from "./reel";
import { Shelf } from "./reel_cache";
import { Transport } from "./replay_controls";

const RETRY_MS = 1000;
/** No answer, too many requests, and a proxy's or a server's "not now". */
const PASSING_STATUSES = [0, 429, 502, 503, 504];

const NO_UPLINK: Uplink = {
  command: () => 0,
  preview: () => 0,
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

export class Viewer {
  private game: Game | undefined;

  constructor(
    private readonly id: string,
    stage: Stage,
    private readonly notice: Notice,
  ) {
    notice.wait("Loading the replay…");
    this.open(stage).catch(this.fail);
  }

  stop(): void {
    this.game?.stop();
  }

  private async open(stage: Stage): Promise<void> {
    const { id, notice } = this;
    const index = await this.persist(() => fetchReplayIndex(id));
    const welcome = decode(await this.persist(() => fetchReplayPart(id, "welcome")));
    if (welcome?.type !== "welcome") throw new Error("The replay does not start with its map.");
    if (index.reels.length === 0) throw new Error("Nothing has been recorded of this match yet.");

    const load = async (reel: number) =>
      readReel(await this.persist(() => fetchReplayPart(id, `reels/${reel}`)));
    const chat = new ChatHistory(load, {
      position: () => projector.position,
      show: (lines) => {
        game.showChat(lines);
      },
    });
    const shelf = new Shelf(index.reels.length, async (number) => {
      try {
        const reel = await load(number);
        chat.record(number, reel);
        return reel;
      } catch (error) {
        this.fail(error);
        return new Promise<never>(() => undefined);
      }
    });
    const projector: Projector = new Projector(index, welcome.ticksPerSecond, shelf, {
      show: (message) => {
        game.receive(message);
      },
      skim: (message) => {
        game.skim(message);
      },
      seeked: () => {
        chat.restore();
      },
    });
    const transport = new Transport(projector, welcome.ticksPerSecond);
    let started = false;
    const game: Game = new Game(welcome, NO_UPLINK, stage, {
      observe: () => undefined,
      tickAt: (nowS) => {
        const tick = projector.tickAt(nowS);
        // A recorded pause takes no ticks. The only one that halts the scene is the viewer's.
        const { match } = game;
        match.roster = { ...match.roster, paused: !projector.playing };
        transport.update();
        element("#chat").classList.toggle("paused", !projector.playing && !projector.ended);
        if (!started && game.match.latest) notice.hide();
        started = game.match.latest !== null;
        return tick;
      },
    });
    this.game = game;
    showReplayControls();
    offerInvite(replayUrl(location.href, id));
  }

  /** Repeats a call for as long as its fault may pass. */
  private async persist<Reply>(call: () => Promise<Reply>): Promise<Reply> {
    for (;;) {
      try {
        const reply = await withPass(this.notice, call);
        showReconnecting(null);
        return reply;
      } catch (error) {
        if (!(error instanceof ApiError && PASSING_STATUSES.includes(error.status))) throw error;
        if (this.game?.match.latest) showReconnecting(error.message);
        else this.notice.wait("Loading the replay…", `${error.message} Trying again.`);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  private readonly fail = (error: unknown): void => {
    const gone = error instanceof ApiError && error.status === 404;
    this.stop();
    this.notice.explain({
      title: gone ? "No such replay" : "The replay cannot be played",
      text: messageOf(error),
      remedies: gone ? [] : ["retry"],
    });
  };
}
