// The games that this page can show.
import type { GameType } from "../engine/game_client";
import { defense } from "./defense";
import { rally } from "./rally";

export const GAMES: readonly GameType[] = [defense, rally];
