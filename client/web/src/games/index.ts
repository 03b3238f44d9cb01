// The games that this page can show.
import type { GameType } from "../engine/game_client";
import { defense } from "./defense";

export const GAMES: readonly GameType[] = [defense];
