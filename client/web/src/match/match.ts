// What this client knows of its match, but for the enemies and bodies, which a Replica holds.
import {
  type Answer,
  Phase,
  type Roster,
  type Route,
  type Site,
  type Snapshot,
  type Structure,
  type Welcome,
} from "../net/messages";

export interface PendingBuild {
  readonly sequence: number;
  readonly kind: number;
  readonly site: Site;
  /** The tick that accepted it. It is shown until a snapshot from after that tick replaces it. */
  acceptedAt: number | null;
}

export interface Standing {
  readonly player: number;
  readonly name: string;
  readonly connected: boolean;
  readonly kills: number;
  readonly credits: number;
  readonly structures: number;
}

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
  };
  /** From each spawn to the base, as the structures stand. */
  routes: readonly Route[] = [];
  structures: readonly Structure[] = [];
  pending: readonly PendingBuild[] = [];
  private readonly byId = new Map<number, Structure>();

  constructor(readonly welcome: Welcome) {}

  get over(): boolean {
    return this.latest?.phase === Phase.Won || this.latest?.phase === Phase.Lost;
  }

  get credits(): number {
    return this.latest?.scores.at(this.welcome.player)?.credits ?? 0;
  }

  get elapsedS(): number {
    return (this.latest?.elapsedTicks ?? 0) / this.welcome.ticksPerSecond;
  }

  /** The place in the palette of a player's colour. */
  colourOf(player: number): number {
    return this.roster.seats.find((seat) => seat.player === player)?.colour ?? player;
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

  standings(): Standing[] {
    return this.roster.seats.map((seat) => ({
      ...seat,
      ...(this.latest?.scores.at(seat.player) ?? { kills: 0, credits: 0 }),
      structures: this.structures.filter(({ owner }) => owner === seat.player).length,
    }));
  }

  expectBuild(sequence: number, kind: number, site: Site): void {
    this.pending = [...this.pending, { sequence, kind, site, acceptedAt: null }];
  }

  applyAnswer(answer: Answer): void {
    const build = this.pending.find(({ sequence }) => sequence === answer.sequence);
    if (!build) return;
    if (answer.accepted && !this.byId.has(answer.structure)) build.acceptedAt = answer.tick;
    else this.pending = this.pending.filter((other) => other !== build);
  }

  applySnapshot(snapshot: Snapshot): void {
    this.latest = snapshot;
    const { allStructures, structures, structuresRemoved } = snapshot;
    if (allStructures) this.byId.clear();
    for (const id of structuresRemoved) this.byId.delete(id);
    for (const structure of structures) this.byId.set(structure.id, structure);
    if (allStructures || structures.length + structuresRemoved.length > 0) {
      this.structures = [...this.byId.values()];
    }
    this.pending = this.pending.filter(
      ({ acceptedAt }) => acceptedAt === null || acceptedAt >= snapshot.tick,
    );
  }
}
