// The players' colours.
import type { Roster } from "redoubt-client";

// They differ in lightness as well as hue, so they stay apart with each common colour blindness.
// Red is left for games to use.
const PLAYERS = [0x2f9bff, 0xff9d00, 0xd87cb8, 0x3de8c0, 0xf0ee38, 0x5a30e8, 0xffffff, 0x1f6b62];
export const COLOUR_NAMES = ["Blue", "Orange", "Pink", "Mint", "Yellow", "Violet", "White", "Teal"];
const NOBODY = 0x999999;

/** `place` is a Seat's colour. */
export function playerColour(place: number): number {
  return PLAYERS.at(place) ?? NOBODY;
}

export function ownerColour({ seats }: Roster, player: number): number {
  return playerColour(seats.find((seat) => seat.player === player)?.colour ?? player);
}

export function cssColour(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}
