// What a player is told when a connection ends, and what they can do about it.
import type { Ending } from "../../../../js/src/monitored_socket";
import { Farewell } from "../../../../js/src/messages";

export const REMEDIES = ["retry", "reclaim", "rejoin", "watch"] as const;

export interface Explanation {
  readonly title: string;
  readonly text: string;
  /** What could work, besides going to the lobby. */
  readonly remedies: readonly (typeof REMEDIES)[number][];
}

const FAREWELLS = new Map<Farewell, Partial<Explanation>>([
  [Farewell.UnsupportedVersion, { title: "This page is out of date" }],
  [Farewell.NoSuchMatch, { title: "No such match", remedies: [] }],
  [Farewell.MatchFull, { title: "The match is full", remedies: ["retry", "watch"] }],
  [Farewell.Locked, { title: "The match is locked", remedies: ["retry", "watch"] }],
  [Farewell.ServerFull, { title: "The server is full" }],
  [Farewell.MatchClosed, { title: "The match has closed", remedies: [] }],
  [Farewell.Kicked, { title: "You were kicked from the match", remedies: [] }],
  [Farewell.Banned, { title: "You are banned from this server", remedies: [] }],
  [Farewell.TooMany, { title: "Too many from your network" }],
  [
    Farewell.Replaced,
    {
      title: "Your seat is open elsewhere",
      text: "Another tab or window has taken over from this one.",
      remedies: ["reclaim", "watch"],
    },
  ],
]);

export const SEAT_LOST: Explanation = {
  title: "Your seat is gone",
  text: "While you were away, it was given up.",
  remedies: ["rejoin", "watch"],
};

export const NO_QUICK_PLAY: Explanation = {
  title: "The server is shutting down",
  text: "It takes no new players now. Stay on this page, and you join a match when it is back.",
  remedies: [],
};

export function explainEnding(ending: Ending): Explanation {
  const usual = { title: "Disconnected", remedies: ["retry"] } as const;
  switch (ending.type) {
    case "dropped":
    case "silent":
      return { ...usual, text: "The server does not answer." };
    case "refused":
      return { ...usual, text: ending.message };
    case "failed":
      return { ...usual, title: "Something went wrong", text: ending.message };
    case "goodbye":
      return { ...usual, text: ending.message, ...FAREWELLS.get(ending.reason) };
  }
}
