// The form that opens a match. It starts from the choices made last time.
import { copyOf, element, fillIn, find, setText } from "../engine/ui/dom";
import type { Notice } from "../engine/ui/status_card";
import { messageOf, titleOf } from "../engine/ui/format";
import { matchUrl } from "../engine/net/address";
import { type Catalog, createMatch, type Offer, previewUrl } from "../engine/net/api";
import { recall, remember } from "../engine/settings";
import { withPass } from "../engine/ui/login";

const DIFFICULTIES: readonly Offer[] = [
  { name: "easy", description: "Enemies have less health." },
  { name: "normal", description: "Enemies grow with the number of players." },
  { name: "hard", description: "Enemies have more health." },
];

export function offerNewMatch(catalog: Catalog, notice: Notice): void {
  const map = offerChoice("map", catalog.maps, catalog.default_map);
  const rules = offerChoice("rules", catalog.rules, catalog.default_rules);
  const difficulty = offerChoice("difficulty", DIFFICULTIES, "normal");
  const button = find("#create", HTMLButtonElement);
  const fault = element("#new-match .fault");
  const create = async () => {
    button.disabled = true;
    setText(fault, "");
    try {
      const order = {
        map: map(),
        rules: rules(),
        difficulty: difficulty(),
        private: find("#private", HTMLInputElement).checked,
      };
      const { id } = await withPass(notice, () => createMatch(order));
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
  privacy.checked = recall("private") === "on";
  privacy.addEventListener("change", () => {
    remember("private", privacy.checked ? "on" : "off");
  });
}

/** Fills a group of radio buttons, and returns what reads it. */
function offerChoice(
  key: "map" | "rules" | "difficulty",
  offers: readonly Offer[],
  usual: string,
): () => string {
  const group = element(`#choose-${key}`);
  const last = recall(key);
  let chosen = offers.find(({ name }) => name === last)?.name ?? usual;
  for (const { name, description } of offers) {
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
      remember(key, name);
      fillIn(group, { description });
    });
  }
  return () => chosen;
}
