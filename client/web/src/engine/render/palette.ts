// The players' colours.
import type { Roster } from "redoubt-client";

// The first eight differ in lightness as well as hue, so they stay apart with each common colour
// blindness. The rest are for larger matches. Red is left for games to use.
const PALETTE = {
  Blue: 0x2f9bff,
  Orange: 0xff9d00,
  Pink: 0xd87cb8,
  Mint: 0x3de8c0,
  Yellow: 0xf0ee38,
  Violet: 0x5a30e8,
  White: 0xffffff,
  Teal: 0x1f6b62,
  Lime: 0x8ae02a,
  Sky: 0xa8e4ff,
  Brown: 0x96582a,
  Magenta: 0xf01ee0,
  Navy: 0x24409a,
  Green: 0x1fa53c,
  Plum: 0x86306e,
  Peach: 0xffc4a0,
};
const PLAYERS = Object.values(PALETTE);
export const COLOUR_NAMES = Object.keys(PALETTE);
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
