// What the page knows of a rally: its setup, the latest status, and whose car is whose.
import { NONE } from "redoubt-client";
import type { OwnCar, Setup, Standing, Status } from "redoubt-client/rally";
import type { Match } from "../../engine/match/match";
import { COLOUR_NAMES, playerColour } from "../../engine/render/palette";

/** Muted, so that the players' cars stand out. */
const AI_PAINTS = [0xb8483c, 0x8d949c, 0x9a8450, 0x55626e, 0x7c8c5a, 0xa87468];

/** The teams have the first colours of the palette. */
export function teamName(team: number): string {
  return COLOUR_NAMES[team - 1];
}

export class RallyState {
  status: Status = { countdownTicks: 0, cars: 0, standings: [], teamScores: [], winner: 0 };
  /** As the server last sent it. A spectator has none. */
  own: OwnCar | null = null;
  /** The car that a spectator has chosen to follow. */
  private chosen = 0;

  constructor(
    readonly match: Match,
    readonly setup: Setup,
  ) {}

  get hasTeams(): boolean {
    return this.setup.homes.length > 0;
  }

  get ownStanding(): Standing | undefined {
    return this.match.spectating ? undefined : this.standingOfSeat(this.match.welcome.player);
  }

  /** The player's own car, or else the chosen one, the best player's or the leader. */
  get followed(): Standing | undefined {
    const { standings } = this.status;
    const standing =
      this.ownStanding ??
      this.standingOf(this.chosen) ??
      standings.find(({ seat }) => seat !== NONE) ??
      standings.at(0);
    this.chosen = standing?.car ?? 0;
    return standing;
  }

  get hasWon(): boolean | undefined {
    const own = this.ownStanding;
    return own && this.status.winner === (this.hasTeams ? own.team : own.car);
  }

  followNext(): void {
    const { standings } = this.status;
    const place = standings.findIndex(({ car }) => car === this.chosen);
    this.chosen = standings.at((place + 1) % standings.length)?.car ?? 0;
  }

  standingOf(id: number): Standing | undefined {
    return this.status.standings.find(({ car }) => car === id);
  }

  standingOfSeat(player: number): Standing | undefined {
    return this.status.standings.find(({ seat }) => seat === player);
  }

  nameOf({ car, seat }: Standing): string {
    return seat === NONE ? `AI ${car}` : this.match.nameOf(seat);
  }

  /** A place in the palette, or NONE for a car of the AI's that has no team. */
  markOf({ seat, team }: Standing): number {
    if (team > 0) return team - 1;
    return seat === NONE ? NONE : this.match.colourOf(seat);
  }

  paintOf(car: number, team: number): number {
    const seat = this.standingOf(car)?.seat ?? NONE;
    if (team > 0) return playerColour(team - 1);
    return seat === NONE
      ? AI_PAINTS[car % AI_PAINTS.length]
      : playerColour(this.match.colourOf(seat));
  }
}
