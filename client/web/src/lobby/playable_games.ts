// Which games a new match can be of.
import type { GameType } from "../engine/game_client";
import type { Catalog, CatalogGame } from "../engine/net/api";

export type PlayableGame = CatalogGame & { readonly type: GameType };

/** Those that the server offers and this page can show, in the server's order. */
export function playableGames(catalog: Catalog, registered: readonly GameType[]): PlayableGame[] {
  return catalog.games.flatMap((game) => {
    const type = registered.find(({ name }) => name === game.name);
    return type ? [{ ...game, type }] : [];
  });
}
