// The form that opens a match. It starts from the choices made last time.
import { DEFAULT_GAME } from "redoubt-client";
import { matchUrl, quickPlayUrl } from "../engine/net/address";
import { type CatalogEntry, createMatch, type MatchRequest, previewUrl } from "../engine/net/api";
import { loadSetting, saveSetting } from "../engine/settings";
import { copyOf, element, fillIn, find, setText } from "../engine/ui/dom";
import { messageOf, titleOf } from "../engine/ui/format";
import { withLogin } from "../engine/ui/login";
import type { StatusCard } from "../engine/ui/status_card";
import type { PlayableGame } from "./playable_games";

export function setUpNewMatch(games: readonly PlayableGame[], statusCard: StatusCard): void {
  const fault = element("#new-match .fault");
  if (games.length === 0) {
    setText(fault, "This server hosts no game that this page can show.");
    return;
  }
  const game = setUpGameChoice(games);
  const button = find("#create", HTMLButtonElement);
  const create = async () => {
    button.disabled = true;
    setText(fault, "");
    try {
      const body = {
        ...game(),
        private: find("#private", HTMLInputElement).checked,
      };
      const { id } = await withLogin(statusCard, () => createMatch(body));
      location.assign(matchUrl(location.href, id));
    } catch (error) {
      setText(fault, messageOf(error));
    }
    button.disabled = false;
  };
  button.disabled = false;
  button.addEventListener("click", () => void create());
}

/** Call it before the form shows, since the box can be ticked before the catalog has come. */
export function rememberPrivacy(): void {
  const privacy = find("#private", HTMLInputElement);
  privacy.checked = loadSetting("private") === "on";
  privacy.addEventListener("change", () => {
    saveSetting("private", privacy.checked ? "on" : "off");
  });
}

/** Shows the maps, rules and difficulties of whichever game is chosen, and returns what reads them. */
function setUpGameChoice(
  games: readonly PlayableGame[],
): () => Pick<MatchRequest, "game" | "map" | "rules" | "difficulty"> {
  const optionsOf = (name: string) => {
    const { maps, default_map, rules, default_rules, type } =
      games.find((game) => game.name === name) ?? games[0];
    element("#choose-difficulty").hidden = !type.difficulties;
    find("#quick-play", HTMLAnchorElement).href = quickPlayUrl(location.href, name);
    const levels =
      type.difficulties &&
      Object.entries(type.difficulties).map(([level, description]) => ({
        name: level,
        description,
      }));
    return {
      map: setUpChoice("map", maps, default_map, name),
      rules: setUpChoice("rules", rules, default_rules, name),
      difficulty: levels && setUpChoice("difficulty", levels, "normal", name),
    };
  };
  const entries = games.map(({ name, description, type }) => ({
    name,
    description,
    title: type.title,
  }));
  const game = setUpChoice(
    "game",
    entries,
    games[0].name,
    DEFAULT_GAME,
    (name) => (options = optionsOf(name)),
  );
  let options = optionsOf(game());
  element("#choose-game").hidden = games.length < 2;
  return () => ({
    game: game(),
    map: options.map(),
    rules: options.rules(),
    difficulty: options.difficulty?.(),
  });
}

/** Fills a group of radio buttons, and returns what reads it. Each game remembers its own choice. */
function setUpChoice(
  key: "game" | "map" | "rules" | "difficulty",
  entries: readonly (CatalogEntry & { title?: string })[],
  usual: string,
  game: string,
  onChange?: (name: string) => void,
): () => string {
  const group = element(`#choose-${key}`);
  const setting = game === DEFAULT_GAME ? key : (`${key}.${game}` as const);
  const last = loadSetting(setting);
  let chosen = entries.find(({ name }) => name === last)?.name ?? usual;
  element(".options", group).replaceChildren();
  for (const { name, description, title = titleOf(name) } of entries) {
    const option = element(".options", group).appendChild(copyOf("#option"));
    const radio = find("input", HTMLInputElement, option);
    fillIn(option, { name: title });
    if (key === "map") {
      option.prepend(
        Object.assign(new Image(), { alt: "", loading: "lazy", src: previewUrl(name) }),
      );
    }
    radio.name = key;
    radio.checked = name === chosen;
    if (radio.checked) fillIn(group, { description });
    radio.addEventListener("change", () => {
      chosen = name;
      saveSetting(setting, name);
      fillIn(group, { description });
      onChange?.(name);
    });
  }
  return () => chosen;
}
