// The first screen: who you are, the matches under way, and a new one.
import { element, setText } from "../hud/dom";
import { ProfileEditor } from "../hud/profile";
import { messageOf } from "../hud/wording";
import { fetchCatalog, listMatches } from "../net/api";
import { savedProfile } from "../settings";
import { showMatches } from "./match_list";
import { offerNewMatch } from "./new_match";

const REFRESH_MS = 3000;

export function openLobby(): void {
  let profile = savedProfile();
  const editor = new ProfileEditor(element("#identity"), (change) => {
    profile = { ...profile, ...change };
    editor.show(profile);
  });
  editor.show(profile);
  element("#lobby").hidden = false;
  void keepFresh();
}

/** The catalog is asked for until it comes, so a lobby opened before its server recovers. */
async function keepFresh(): Promise<never> {
  let maps: ReadonlySet<string> | undefined;
  for (;;) {
    try {
      if (!maps) {
        const catalog = await fetchCatalog();
        offerNewMatch(catalog);
        maps = new Set(catalog.maps.map(({ name }) => name));
      }
      if (!document.hidden) showMatches(await listMatches(), maps);
      setText(element("#matches .fault"), "");
    } catch (error) {
      setText(element("#matches .fault"), `${messageOf(error)} Trying again…`);
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
