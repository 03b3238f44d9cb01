// Tower defense, as the shell sees it.
import type { GameType } from "../../engine/game_client";
import { DefenseClient } from "./defense_client";
import markup from "./hud.html";

export const defense: GameType = {
  name: "defense",
  title: "Tower defense",
  markup,
  difficulties: [
    { name: "easy", description: "Enemies have less health." },
    { name: "normal", description: "Enemies grow with the number of players." },
    { name: "hard", description: "Enemies have more health." },
  ],
  describeProgress: ({ wave }) => `Wave ${wave}`,
  create: (context) => new DefenseClient(context),
};
