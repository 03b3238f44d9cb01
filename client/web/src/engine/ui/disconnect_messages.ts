// What a player is told when a connection ends, and what they can do about it.
import { type Disconnect, Farewell } from "redoubt-client";

export const RECOVERY_ACTIONS = ["retry", "reclaim", "rejoin", "watch"] as const;

export interface Explanation {
  readonly title: string;
  readonly text: string;
  /** What could work, besides going to the lobby. */
  readonly actions: readonly (typeof RECOVERY_ACTIONS)[number][];
}

const FAREWELLS = new Map<Farewell, Partial<Explanation>>([
  [Farewell.UnsupportedVersion, { title: "This page is out of date" }],
  [Farewell.NoSuchMatch, { title: "No such match", actions: [] }],
  [Farewell.UnknownGame, { title: "This server does not host that game", actions: [] }],
  [Farewell.MatchFull, { title: "The match is full", actions: ["retry", "watch"] }],
  [Farewell.Locked, { title: "The match is locked", actions: ["retry", "watch"] }],
  [Farewell.ServerFull, { title: "The server is full" }],
  [Farewell.MatchClosed, { title: "The match has closed", actions: [] }],
  [Farewell.Kicked, { title: "You were kicked from the match", actions: [] }],
  [Farewell.Banned, { title: "You are banned from this server", actions: [] }],
  [Farewell.TooMany, { title: "Too many from your network" }],
  [
    Farewell.Replaced,
    {
      title: "Your seat is open elsewhere",
      text: "Another tab or window has taken over from this one.",
      actions: ["reclaim", "watch"],
    },
  ],
]);

export const SEAT_LOST: Explanation = {
  title: "Your seat is gone",
  text: "While you were away, it was given up.",
  actions: ["rejoin", "watch"],
};

export const NO_QUICK_PLAY: Explanation = {
  title: "The server is shutting down",
  text: "It takes no new players now. Stay on this page, and you join a match when it is back.",
  actions: [],
};

/** For a match or replay of a game that has no GameClient. */
export function explainUnknownGame(game: string): Explanation {
  return {
    title: "This page cannot show that game",
    text: `The match is of “${game}”, which this browser client does not include.`,
    actions: [],
  };
}

export function explainDisconnect(disconnect: Disconnect): Explanation {
  const usual = { title: "Disconnected", actions: ["retry"] } as const;
  switch (disconnect.type) {
    case "dropped":
    case "silent":
      return { ...usual, text: "The server does not answer." };
    case "refused":
      return { ...usual, text: disconnect.message };
    case "failed":
      return { ...usual, title: "Something went wrong", text: disconnect.message };
    case "goodbye":
      return { ...usual, text: disconnect.message, ...FAREWELLS.get(disconnect.reason) };
  }
}
