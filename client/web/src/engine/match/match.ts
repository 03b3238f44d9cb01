// What the shell knows of a match, whatever its game.
import {
  type Answer,
  isOver,
  NONE,
  type Roster,
  type Seat,
  type Snapshot,
  type Welcome,
} from "redoubt-client";

export class Match {
  latest: Snapshot | null = null;
  roster: Roster = {
    type: "roster",
    seats: [],
    spectators: 0,
    paused: false,
    ballot: null,
    rematchId: "",
    host: NONE,
    locked: false,
    anyoneMayStart: false,
    participants: [],
  };
  /** Whether the server has stopped saving. One with no data folder never began. */
  unsaved = false;
  private everSaved = false;

  /** `welcome` is replaced on each reconnect, which may be to another seat. */
  constructor(public welcome: Welcome) {}

  get over(): boolean {
    return this.latest !== null && isOver(this.latest);
  }

  get spectating(): boolean {
    return this.welcome.player === NONE;
  }

  /** This client's own. A spectator has none. */
  get seat(): Seat | undefined {
    return this.seatOf(this.welcome.player);
  }

  get hosting(): boolean {
    return !this.spectating && this.roster.host === this.welcome.player;
  }

  get mayStart(): boolean {
    return this.hosting || (!this.spectating && this.roster.anyoneMayStart);
  }

  get elapsedS(): number {
    return (this.latest?.elapsedTicks ?? 0) / this.welcome.ticksPerSecond;
  }

  /** The place in the palette of a player's colour. */
  colourOf(player: number): number {
    return this.seatOf(player)?.colour ?? player;
  }

  nameOf(player: number): string {
    return this.seatOf(player)?.name ?? "nobody";
  }

  applyAnswer(answer: Answer): void {
    // A refusal may never have come near the journal.
    if (answer.accepted) {
      this.everSaved ||= answer.durable;
      this.unsaved = this.everSaved && !answer.durable;
    }
  }

  seatOf(player: number): Seat | undefined {
    return this.roster.seats.find((seat) => seat.player === player);
  }
}
