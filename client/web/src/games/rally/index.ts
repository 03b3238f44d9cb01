// Rally, as the shell sees it.
import type { GameType } from "../../engine/game_client";
import markup from "./hud.html";
import { RallyClient } from "./rally_client";

export const rally: GameType = {
  name: "rally",
  title: "Rally",
  markup,
  difficulties: {
    easy: "The AI's cars dawdle.",
    normal: "The AI's cars drive briskly.",
    hard: "The AI's cars drive flat out, and use their boost.",
  },
  competitive: true,
  describeProgress: () => "Racing",
  create: (context) => new RallyClient(context),
};
