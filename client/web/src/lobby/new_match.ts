// The form that opens a match. It starts from the choices made last time.
import { matchUrl } from "../engine/net/address";
import { type Catalog, type CatalogEntry, createMatch, previewUrl } from "../engine/net/api";
import { loadSetting, saveSetting } from "../engine/settings";
import { copyOf, element, fillIn, find, setText } from "../engine/ui/dom";
import { messageOf, titleOf } from "../engine/ui/format";
import { withLogin } from "../engine/ui/login";
import type { StatusCard } from "../engine/ui/status_card";

const DIFFICULTIES: readonly CatalogEntry[] = [
  { name: "easy", description: "Enemies have less health." },
  { name: "normal", description: "Enemies grow with the number of players." },
  { name: "hard", description: "Enemies have more health." },
];

export function setUpNewMatch(catalog: Catalog, statusCard: StatusCard): void {
  const map = setUpChoice("map", catalog.maps, catalog.default_map);
  const rules = setUpChoice("rules", catalog.rules, catalog.default_rules);
  const difficulty = setUpChoice("difficulty", DIFFICULTIES, "normal");
  const button = find("#create", HTMLButtonElement);
  const fault = element("#new-match .fault");
  const create = async () => {
    button.disabled = true;
    setText(fault, "");
    try {
      const body = {
        map: map(),
        rules: rules(),
        difficulty: difficulty(),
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

/** Fills a group of radio buttons, and returns what reads it. */
function setUpChoice(
  key: "map" | "rules" | "difficulty",
  entries: readonly CatalogEntry[],
  usual: string,
): () => string {
  const group = element(`#choose-${key}`);
  const last = loadSetting(key);
  let chosen = entries.find(({ name }) => name === last)?.name ?? usual;
  for (const { name, description } of entries) {
    const option = element(".options", group).appendChild(copyOf("#option"));
    const radio = find("input", HTMLInputElement, option);
    fillIn(option, { name: titleOf(name) });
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
    });
  }
  return () => chosen;
}
