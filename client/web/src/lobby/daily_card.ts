// Today's challenge, and the button that plays it.
import { DEFAULT_GAME } from "redoubt-client";
import { matchUrl } from "../engine/net/address";
import { createMatch, type Daily } from "../engine/net/api";
import { element, fillIn, find, onClick, setText } from "../engine/ui/dom";
import { messageOf } from "../engine/ui/format";
import { withLogin } from "../engine/ui/login";
import type { StatusCard } from "../engine/ui/status_card";

const TODAYS_MAP = "daily/today";
const DATE = new Intl.DateTimeFormat(undefined, {
  weekday: "long",
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});

function timeLeft(seconds: number): string {
  const minutes = Math.max(1, Math.ceil(seconds / 60));
  return minutes < 60 ? `${minutes}\u00a0min` : `${Math.round(minutes / 60)}\u00a0h`;
}

export function setUpDailyCard(statusCard: StatusCard): void {
  const card = element("#daily");
  const fault = element(".fault", card);
  const play = async () => {
    if (card.ariaBusy === "true") return;
    card.ariaBusy = "true";
    setText(fault, "");
    try {
      const order = { game: DEFAULT_GAME, map: TODAYS_MAP, private: false };
      const { id } = await withLogin(statusCard, () => createMatch(order));
      location.assign(matchUrl(location.href, id));
    } catch (error) {
      setText(fault, messageOf(error));
    }
    card.ariaBusy = "false";
  };
  onClick("#play-daily", () => void play());
}

export function showDaily({ day, state, seconds_left, description, preview }: Daily): void {
  const card = element("#daily");
  card.hidden = state === "off";
  const waiting =
    state === "preparing"
      ? "A bot is trying today's map, to see that it can be won…"
      : "There is no challenge just now.";
  fillIn(card, {
    date: DATE.format(new Date(day)),
    about: description ?? waiting,
    next: `The same for everyone. Next in ${timeLeft(seconds_left)}.`,
  });
  const picture = find("img", HTMLImageElement, card);
  const source = preview ?? "icon.svg";
  if (picture.getAttribute("src") !== source) picture.src = source;
  find("#play-daily", HTMLButtonElement).disabled = state !== "ready";
}
