// The form that opens a match. It starts from the choices made last time.
import { matchUrl, quickPlayUrl } from "../engine/net/address";
import {
  type Catalog,
  type CatalogEntry,
  createMatch,
  type MatchRequest,
  previewUrl,
} from "../engine/net/api";
import { loadSetting, saveSetting } from "../engine/settings";
import { copyOf, element, fillIn, find, setText } from "../engine/ui/dom";
import { messageOf, titleOf } from "../engine/ui/format";
import { withLogin } from "../engine/ui/login";
import type { StatusCard } from "../engine/ui/status_card";
import type { PlayableGame } from "./playable_games";

export function setUpNewMatch(
  catalog: Catalog,
  games: readonly PlayableGame[],
  statusCard: StatusCard,
): void {
  const fault = element("#new-match .fault");
  if (games.length === 0) {
    setText(fault, "This server hosts no game that this page can show.");
    return;
  }
  const map = setUpChoice("map", catalog.maps, catalog.default_map);
  const game = setUpGameChoice(games);
  const button = find("#create", HTMLButtonElement);
  const create = async () => {
    button.disabled = true;
    setText(fault, "");
    try {
      const body = {
        map: map(),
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

/** Shows the rules and difficulties of whichever game is chosen, and returns what reads all three. */
function setUpGameChoice(
  games: readonly PlayableGame[],
): () => Pick<MatchRequest, "game" | "rules" | "difficulty"> {
  const optionsOf = (name: string) => {
    const { rules, default_rules, type } = games.find((game) => game.name === name) ?? games[0];
    element("#choose-difficulty").hidden = !type.difficulties;
    find("#quick-play", HTMLAnchorElement).href = quickPlayUrl(location.href, name);
    const levels =
      type.difficulties &&
      Object.entries(type.difficulties).map(([level, description]) => ({
        name: level,
        description,
      }));
    return {
      rules: setUpChoice("rules", rules, default_rules),
      difficulty: levels && setUpChoice("difficulty", levels, "normal"),
    };
  };
  const entries = games.map(({ name, description, type }) => ({
    name,
    description,
    title: type.title,
  }));
  const game = setUpChoice("game", entries, games[0].name, (name) => (options = optionsOf(name)));
  let options = optionsOf(game());
  element("#choose-game").hidden = games.length < 2;
  return () => ({ game: game(), rules: options.rules(), difficulty: options.difficulty?.() });
}

/** Fills a group of radio buttons, and returns what reads it. */
function setUpChoice(
  key: "game" | "map" | "rules" | "difficulty",
  entries: readonly (CatalogEntry & { title?: string })[],
  usual: string,
  onChange?: (name: string) => void,
): () => string {
  const group = element(`#choose-${key}`);
  const last = loadSetting(key);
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
      saveSetting(key, name);
      fillIn(group, { description });
      onChange?.(name);
    });
  }
  return () => chosen;
}
