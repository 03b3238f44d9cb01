// What this client knows of its match, but for the enemies and bodies, which a Replica holds.
import {
  type Answer,
  type Figures,
  NONE,
  type Participant,
  Phase,
  type Roster,
  type Route,
  type Score,
  type Seat,
  type Site,
  type Snapshot,
  type Structure,
  type Welcome,
} from "redoubt-client";

export interface PendingBuild {
  readonly sequence: number;
  readonly kind: number;
  readonly site: Site;
  /** The tick that accepted it. It is shown until a snapshot from after that tick replaces it. */
  acceptedAt: number | null;
}

export type Standing = Seat & Score;

/** One person's row of the result. */
export type PlayerResult = Omit<Participant, "id" | "figures"> &
  Figures & { readonly you: boolean };

const NO_SCORE: Score = { kills: 0, credits: 0 };
const NO_FIGURES: Figures = { earned: 0, spent: 0, given: 0, built: 0 };

/** Sites in one cell are on the same floor if their heights are closer than this. */
const SAME_FLOOR_M = 1.5;

export function sameSite(a: Site, b: Site): boolean {
  return a.cellX === b.cellX && a.cellZ === b.cellZ && Math.abs(a.y - b.y) < SAME_FLOOR_M;
}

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
  /** From each spawn to the base, as the structures stand. */
  routes: readonly Route[] = [];
  structures: readonly Structure[] = [];
  pending: readonly PendingBuild[] = [];
  /** Whether the server has stopped saving. One with no data folder never began. */
  unsaved = false;
  private everSaved = false;
  private readonly byId = new Map<number, Structure>();

  /** `welcome` is replaced on a return to another seat, so read its `player` when it is needed. */
  constructor(public welcome: Welcome) {}

  get over(): boolean {
    return this.latest?.phase === Phase.Won || this.latest?.phase === Phase.Lost;
  }

  get spectating(): boolean {
    return this.welcome.player === NONE;
  }

  /** This client's own. A spectator has none. */
  get seat(): Seat | undefined {
    return this.seatOf(this.welcome.player);
  }

  get credits(): number {
    return this.latest?.scores.at(this.welcome.player)?.credits ?? 0;
  }

  /** The part of the credits that may be given away. */
  get giftable(): number {
    return this.latest?.giftable.at(this.welcome.player) ?? 0;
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

  structure(id: number): Structure | undefined {
    return this.byId.get(id);
  }

  /** Whether something stands there, or has been asked for. */
  taken(site: Site): boolean {
    return (
      this.structures.some((structure) => sameSite(structure, site)) ||
      this.pending.some((build) => sameSite(build.site, site))
    );
  }

  /** Those who hold a seat, most kills first. */
  standings(): Standing[] {
    return this.roster.seats
      .map((seat) => ({ ...seat, ...(this.latest?.scores.at(seat.player) ?? NO_SCORE) }))
      .sort((a, b) => b.kills - a.kills || a.player - b.player);
  }

  /**
   * Everyone who played, most kills first. The roster's figures come just after the last snapshot,
   * and older replays have none. Without them, the snapshot's are used for those who hold a seat.
   */
  results(): PlayerResult[] {
    const { participants } = this.roster;
    if (!participants.some(({ figures }) => figures)) {
      return this.standings().map(({ player, name, colour, kills }) => {
        const figures = this.latest?.figures.at(player) ?? NO_FIGURES;
        return {
          name,
          colour,
          kills,
          ...figures,
          left: false,
          you: player === this.welcome.player,
        };
      });
    }
    return participants
      .map(({ id, figures, ...person }) => ({
        ...person,
        ...(figures ?? NO_FIGURES),
        you: id === this.seat?.participant,
      }))
      .sort((a, b) => b.kills - a.kills);
  }

  expectBuild(sequence: number, kind: number, site: Site): void {
    this.pending = [...this.pending, { sequence, kind, site, acceptedAt: null }];
  }

  applyAnswer(answer: Answer): void {
    // A refusal may never have come near the journal.
    if (answer.accepted) {
      this.everSaved ||= answer.durable;
      this.unsaved = this.everSaved && !answer.durable;
    }
    const build = this.pending.find(({ sequence }) => sequence === answer.sequence);
    if (!build) return;
    if (answer.accepted && !this.byId.has(answer.structure)) build.acceptedAt = answer.tick;
    else this.pending = this.pending.filter((other) => other !== build);
  }

  applySnapshot(snapshot: Snapshot): void {
    const rewound = snapshot.tick < (this.latest?.tick ?? 0);
    this.latest = snapshot;
    const { allStructures, structures, structuresRemoved } = snapshot;
    if (allStructures) this.byId.clear();
    for (const id of structuresRemoved) this.byId.delete(id);
    for (const structure of structures) this.byId.set(structure.id, structure);
    if (allStructures || structures.length + structuresRemoved.length > 0) {
      this.structures = [...this.byId.values()];
    }
    this.pending = this.pending.filter(
      ({ acceptedAt }) => acceptedAt === null || (acceptedAt >= snapshot.tick && !rewound),
    );
  }

  seatOf(player: number): Seat | undefined {
    return this.roster.seats.find((seat) => seat.player === player);
  }
}
