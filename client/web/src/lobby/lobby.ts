// The first screen: who you are, the matches under way, and a new one.
import type { GameType } from "../engine/game_client";
import {
  type Catalog,
  type Daily,
  fetchCatalog,
  fetchDaily,
  fetchLeaderboards,
  listMatches,
  listReplays,
  previewUrl,
} from "../engine/net/api";
import { nameInTicket, savedCredentials } from "../engine/net/credentials";
import { savedProfile, saveProfile } from "../engine/settings";
import { element, setText } from "../engine/ui/dom";
import { messageOf } from "../engine/ui/format";
import { askForCredentials, withLogin } from "../engine/ui/login";
import { ProfileEditor } from "../engine/ui/profile";
import type { StatusCard } from "../engine/ui/status_card";
import { setUpDailyCard, showDaily } from "./daily_card";
import { setUpLeaderboards } from "./leaderboards";
import { showMatches } from "./match_list";
import { rememberPrivacy, setUpNewMatch } from "./new_match";
import { playableGames } from "./playable_games";
import { showReplays } from "./replay_list";

const REFRESH_MS = 3000;
/** The replays and the leaderboards are long, and seldom change. */
const REFRESHES_PER_LONG_LIST = 5;

export function openLobby(games: readonly GameType[], statusCard: StatusCard): void {
  const showTicketName = setUpProfile();
  rememberPrivacy();
  element("#lobby").hidden = false;
  void refreshForever(games, statusCard, ({ access }) => {
    const takesTickets = access === "ticket" || access === "either";
    showTicketName(takesTickets ? nameInTicket(savedCredentials().ticket) : "");
  });
}

/** Returns a function that shows a ticket's name in place of the player's own, unless it is "". */
function setUpProfile(): (ticketName: string) => void {
  let profile = savedProfile();
  let fixedName = nameInTicket(savedCredentials().ticket);
  const show = () => {
    editor.show({ ...profile, name: fixedName || profile.name, nameFixed: fixedName !== "" });
  };
  // There is no match yet to refuse a name. One that has it already adds a number, for that match.
  const editor = new ProfileEditor(element("#identity"), (change) => {
    profile = { ...profile, ...change };
    saveProfile(change);
    show();
    return Promise.resolve(null);
  });
  show();
  return (ticketName) => {
    fixedName = ticketName;
    show();
  };
}

async function logIn({ access = "open" }: Catalog, statusCard: StatusCard): Promise<void> {
  const { password, ticket } = savedCredentials();
  if (access === "open" || password || ticket) return;
  await askForCredentials(statusCard, "");
  statusCard.hide();
}

/** Returns a function that refreshes it. A server that is too busy for that can still be played on. */
function setUpDaily(statusCard: StatusCard): (turn: number) => Promise<Daily | undefined> {
  setUpDailyCard(statusCard);
  const showBoards = setUpLeaderboards();
  let daily: Daily | undefined;
  return async (turn) => {
    daily = await fetchDaily().catch(() => daily);
    if (daily) showDaily(daily);
    if (daily && daily.state !== "off" && turn % REFRESHES_PER_LONG_LIST === 0) {
      void fetchLeaderboards().then(showBoards, () => undefined);
    }
    return daily;
  };
}

async function showLists(
  games: readonly GameType[],
  catalog: Catalog,
  daily: Daily | undefined,
  statusCard: StatusCard,
  turn: number,
): Promise<void> {
  const maps = catalog.games.flatMap((game) => game.maps);
  const pictured = new Map(maps.map((map) => [map.name, previewUrl(map)]));
  if (daily?.map && daily.preview) pictured.set(daily.map, daily.preview);
  const context = { games, pictured };
  showMatches(await withLogin(statusCard, listMatches), context);
  if (turn % REFRESHES_PER_LONG_LIST !== 0) return;
  // A server that is too busy for this list can still be played on.
  const replays = await listReplays().catch(() => null);
  if (replays) showReplays(replays, context);
}

/** The catalog is asked for each time too, since maps and rules come and go while a server runs. */
async function refreshForever(
  games: readonly GameType[],
  statusCard: StatusCard,
  onAdmitted: (catalog: Catalog) => void,
): Promise<never> {
  const offer = setUpNewMatch(statusCard);
  const refreshDaily = setUpDaily(statusCard);
  let catalog: Catalog | undefined;
  for (let turn = 0; ;) {
    try {
      if (!catalog) {
        catalog = await withLogin(statusCard, fetchCatalog);
        offer(playableGames(catalog, games));
        await logIn(catalog, statusCard);
      } else if (!document.hidden) {
        catalog = await withLogin(statusCard, fetchCatalog);
        offer(playableGames(catalog, games));
      }
      if (!document.hidden) {
        await showLists(games, catalog, await refreshDaily(turn), statusCard, turn++);
      }
      onAdmitted(catalog);
      setText(element("#matches .fault"), "");
    } catch (error) {
      setText(element("#matches .fault"), `${messageOf(error)} Trying again…`);
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
