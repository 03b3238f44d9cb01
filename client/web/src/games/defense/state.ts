// What this client knows of a tower defense match, but for the enemies and bodies in its Replica.
import type { Answer, GameMap } from "redoubt-client";
import {
  type DefenseSnapshot,
  ModeTracker,
  type Route,
  type Rules,
  type Score,
  type Site,
  type Structure,
  type StructureKind,
  StructureSet,
  Weapon,
} from "redoubt-client/defense";
import type { Match } from "../../engine/match/match";

export interface PendingBuild {
  readonly sequence: number;
  readonly kind: number;
  readonly site: Site;
  /** The tick that accepted it. It is shown until a snapshot from after that tick replaces it. */
  acceptedAt: number | null;
}

const NO_SCORE: Score = { kills: 0, credits: 0 };

/** Sites in one cell are on the same floor if their heights are closer than this. */
const SAME_FLOOR_M = 1.5;

export function sameSite(a: Site, b: Site): boolean {
  return a.cellX === b.cellX && a.cellZ === b.cellZ && Math.abs(a.y - b.y) < SAME_FLOOR_M;
}

/** Walls are laid in lines. Anything with a weapon or an aura is placed one at a time. */
export function isWall(kind: StructureKind | undefined): boolean {
  return kind?.weapon === Weapon.Unarmed && !kind.aura;
}

export class DefenseState {
  readonly map: GameMap;
  latest: DefenseSnapshot | null = null;
  /** From each spawn to the base, as the structures stand. */
  routes: readonly Route[] = [];
  pending: readonly PendingBuild[] = [];

  readonly mode = new ModeTracker();

  private readonly standing = new StructureSet();

  constructor(
    readonly match: Match,
    readonly rules: Rules,
  ) {
    this.map = match.welcome.map;
  }

  get structures(): readonly Structure[] {
    return this.standing.all;
  }

  /** A script may send all the enemies itself. */
  get hasWaves(): boolean {
    return this.rules.waveStartsS.length > 0 || (this.latest?.wave ?? 0) > 0;
  }

  get credits(): number {
    return this.latest?.scores.at(this.match.welcome.player)?.credits ?? 0;
  }

  /** The part of the credits that may be given away. */
  get giftable(): number {
    return this.latest?.giftable.at(this.match.welcome.player) ?? 0;
  }

  /** Whether something stands there, or has been asked for. */
  taken(site: Site): boolean {
    return (
      this.structures.some((structure) => sameSite(structure, site)) ||
      this.pending.some((build) => sameSite(build.site, site))
    );
  }

  expectBuild(sequence: number, kind: number, site: Site): void {
    this.pending = [...this.pending, { sequence, kind, site, acceptedAt: null }];
  }

  structure(id: number): Structure | undefined {
    return this.standing.get(id);
  }

  /** Zero for a player who was seated after the latest snapshot. */
  scoreOf(player: number): Score {
    return this.latest?.scores.at(player) ?? NO_SCORE;
  }

  applyAnswer(answer: Answer): void {
    const build = this.pending.find(({ sequence }) => sequence === answer.sequence);
    if (!build) return;
    if (answer.accepted && !this.structure(answer.structure)) build.acceptedAt = answer.tick;
    else this.pending = this.pending.filter((other) => other !== build);
  }

  applySnapshot(snapshot: DefenseSnapshot): void {
    const rewound = snapshot.tick < (this.latest?.tick ?? 0);
    this.latest = snapshot;
    this.standing.apply(snapshot);
    this.mode.apply(snapshot);
    this.pending = this.pending.filter(
      ({ acceptedAt }) => acceptedAt === null || (acceptedAt >= snapshot.tick && !rewound),
    );
  }
}
