// Tower defense, as the shell sees it.
import type { GameType } from "../../engine/game_client";
import { DefenseClient } from "./defense_client";
import markup from "./hud.html";

export const defense: GameType = {
  name: "defense",
  title: "Tower defense",
  markup,
  difficulties: {
    easy: "Enemies have less health.",
    normal: "Enemies grow with the number of players.",
    hard: "Enemies have more health.",
  },
  describeProgress: ({ wave }) => `Wave ${wave}`,
  create: (context) => new DefenseClient(context),
};
