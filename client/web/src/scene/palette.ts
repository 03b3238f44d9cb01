// The colours that carry meaning.

// Mostly Okabe and Ito's set, which stays distinct with each common colour blindness. Red is left
// to the enemy.
const PLAYERS = [0x2f9bff, 0xffb000, 0xf08ccf, 0x00d6b4, 0xf5f056, 0x785ef0, 0xffffff, 0x17458f];
const NOBODY = 0x999999;

export const ENEMY = 0xd8261c;
export const HOME = 0xffd45e;

export function playerColour(player: number): number {
  return PLAYERS.at(player) ?? NOBODY;
}

export function cssColour(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}
