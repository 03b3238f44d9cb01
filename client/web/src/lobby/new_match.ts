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

type Selection = Pick<MatchRequest, "game" | "map" | "rules" | "difficulty">;

/** Returns what fills the form. Call that with each catalog: it keeps the choices that still exist. */
export function setUpNewMatch(statusCard: StatusCard): (games: readonly PlayableGame[]) => void {
  const fault = element("#new-match .fault");
  const button = find("#create", HTMLButtonElement);
  let selection: (() => Selection) | undefined;
  let shown = "";
  const create = async () => {
    if (!selection) return;
    button.disabled = true;
    setText(fault, "");
    try {
      const body = {
        ...selection(),
        private: find("#private", HTMLInputElement).checked,
      };
      const { id } = await withLogin(statusCard, () => createMatch(body));
      location.assign(matchUrl(location.href, id));
    } catch (error) {
      setText(fault, messageOf(error));
    }
    button.disabled = false;
  };
  button.addEventListener("click", () => void create());
  return (games) => {
    const offered = JSON.stringify(games.map(({ name, maps, rules }) => [name, maps, rules]));
    if (offered === shown) return;
    shown = offered;
    if (games.length === 0) {
      setText(fault, "This server hosts no game that this page can show.");
      return;
    }
    if (!selection) button.disabled = false;
    selection = setUpGameChoice(games, selection?.());
  };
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
function setUpGameChoice(games: readonly PlayableGame[], earlier?: Selection): () => Selection {
  const optionsOf = (name: string, kept?: Selection) =>
    setUpOptions(games.find((game) => game.name === name) ?? games[0], kept);
  const entries = games.map(({ name, description, type }) => ({
    name,
    description,
    title: type.title,
  }));
  const game = setUpChoice("game", entries, DEFAULT_GAME, {
    usual: games[0].name,
    preferred: [earlier?.game],
    onChange: (name) => (options = optionsOf(name)),
  });
  let options = optionsOf(game(), earlier);
  element("#choose-game").hidden = games.length < 2;
  return () => ({ game: game(), ...options() });
}

/** Choosing a map also chooses the rules that it names. */
function setUpOptions(game: PlayableGame, kept?: Selection): () => Omit<Selection, "game"> {
  const { name, maps, type } = game;
  element("#choose-difficulty").hidden = !type.difficulties;
  find("#quick-play", HTMLAnchorElement).href = quickPlayUrl(location.href, name);
  const rulesFor = (chosen: string, keptRules?: string) =>
    setUpChoice("rules", game.rules, name, {
      usual: game.default_rules,
      preferred: [keptRules, maps.find((each) => each.name === chosen)?.default_rules],
    });
  const map = setUpChoice("map", maps, name, {
    usual: game.default_map,
    preferred: [kept?.map],
    onChange: (chosen) => (rules = rulesFor(chosen)),
  });
  let rules = rulesFor(map(), kept?.map === map() ? kept.rules : undefined);
  const levels = Object.entries(type.difficulties ?? {}).map(([level, description]) => ({
    name: level,
    description,
  }));
  const difficulty =
    type.difficulties &&
    setUpChoice("difficulty", levels, name, { usual: "normal", preferred: [kept?.difficulty] });
  return () => ({ map: map(), rules: rules(), difficulty: difficulty?.() });
}

interface Choice {
  /** The first of these that exists is chosen, or else the choice made last time, or else `usual`. */
  readonly preferred: readonly (string | undefined)[];
  readonly usual: string;
  readonly onChange?: (name: string) => void;
}

/** Fills a group of radio buttons, and returns what reads it. Each game remembers its own choice. */
function setUpChoice(
  key: "game" | "map" | "rules" | "difficulty",
  entries: readonly (CatalogEntry & { title?: string })[],
  game: string,
  { preferred, usual, onChange }: Choice,
): () => string {
  const group = element(`#choose-${key}`);
  const setting = game === DEFAULT_GAME ? key : (`${key}.${game}` as const);
  const exists = (wanted?: string | null) => entries.some(({ name }) => name === wanted);
  let chosen = [...preferred, loadSetting(setting)].find(exists) ?? usual;
  element(".options", group).replaceChildren();
  for (const entry of entries) {
    const { name, description, title = titleOf(name) } = entry;
    const option = element(".options", group).appendChild(copyOf("#option"));
    const radio = find("input", HTMLInputElement, option);
    fillIn(option, { name: title });
    if (key === "map") {
      option.prepend(
        Object.assign(new Image(), { alt: "", loading: "lazy", src: previewUrl(entry) }),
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
