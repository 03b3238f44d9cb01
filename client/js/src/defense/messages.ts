// Tower defense's part of the server's messages. See protocol/messages.fbs for each field.
import type {
  Difficulty,
  Gait,
  Goal,
  Priority,
  Targets,
  Weapon,
} from "../../generated/messages_generated";
import type { Snapshot, Survey } from "../messages";
import type { Point } from "../replication/types";

export {
  Difficulty,
  Gait,
  Goal,
  Priority,
  Targets,
  Weapon,
} from "../../generated/messages_generated";

/** What a replica's body is. A later server may send other roles. */
export const Role = {
  vehicle: 0,
  wreck: 1,
  crate: 2,
  ball: 3,
  shell: 4,
  thrownSoldier: 5,
} as const;

/** What a replica's event is. A later server may send other kinds. */
export const EventKind = {
  shot: 0,
  launch: 1,
  blast: 2,
  death: 3,
  arrival: 4,
  demolition: 5,
} as const;

export interface EnemyKind {
  readonly name: string;
  readonly gait: Gait;
  readonly model: string;
  readonly hint: string;
  /** It is drawn this many times the model's size. */
  readonly size: number;
  /** 0xRRGGBB, or null for the model's own. */
  readonly colour: number | null;
}

/** Multiplies a tower's damage, range and rate of fire. */
export interface Boost {
  readonly damage: number;
  readonly range: number;
  readonly rate: number;
}

/** A boost for every other tower within the radius. */
export interface Aura extends Boost {
  readonly radiusM: number;
}

export interface StructureKind {
  readonly name: string;
  readonly cost: number;
  readonly heightM: number;
  readonly weapon: Weapon;
  readonly damage: number;
  readonly rangeM: number;
  readonly minRangeM: number;
  readonly reloadS: number;
  readonly blastRadiusM: number;
  readonly model: string;
  readonly hint: string;
  readonly targets: Targets;
  readonly level: number;
  /** The first of `upgrades`. */
  readonly upgrade: number | null;
  readonly worth: number;
  readonly slow: number;
  /** The kinds that this one can be upgraded to, up to three. */
  readonly upgrades: readonly number[];
  readonly aura: Aura | null;
  /** Bullets and flame do not pass through it. */
  readonly blocksFire: boolean;
}

export interface Rules {
  readonly name: string;
  readonly goal: Goal;
  readonly difficulty: Difficulty;
  readonly refundShare: number;
  readonly enemies: readonly EnemyKind[];
  readonly durationS: number;
  readonly baseHealth: number;
  readonly waveStartsS: readonly number[];
  readonly structures: readonly StructureKind[];
}

export interface Route {
  readonly points: readonly Point[];
  readonly lengthM: number;
}

/** A cell of the build grid, on the floor at height `y`. */
export interface Site {
  readonly cellX: number;
  readonly cellZ: number;
  readonly y: number;
}

export interface Structure extends Site {
  readonly id: number;
  readonly kind: number;
  /** A seat, or NONE if its builder has left. */
  readonly owner: number;
  /** A share of the whole, from 0 to 1. */
  readonly health: number;
  readonly priority: Priority;
  /** What selling it would pay now. */
  readonly refund: number;
  /** What auras and the script do to it. */
  readonly boost: Boost;
}

export interface Score {
  readonly credits: number;
  readonly kills: number;
}

export interface Figures {
  readonly earned: number;
  readonly spent: number;
  readonly given: number;
  readonly built: number;
}

export interface WaveGroup {
  readonly kind: number;
  readonly count: number;
}

export interface Objective {
  readonly text: string;
  /** From 0 to 1. */
  readonly progress: number | null;
}

/** A circle on the ground. */
export interface Area {
  readonly label: string;
  readonly at: Point;
  readonly radiusM: number;
  /** 0xRRGGBB. */
  readonly colour: number;
}

/** A question for one seat. */
export interface Choice {
  readonly id: number;
  readonly player: number;
  readonly prompt: string;
  readonly options: readonly { readonly title: string; readonly text: string }[];
  /** The first option is taken once a snapshot's `tick` reaches this. */
  readonly expiresTick: number;
}

/** What a match's script shows to the players. Its text is plain, and is not escaped. */
export interface Mode {
  readonly objectives: readonly Objective[];
  readonly areas: readonly Area[];
  /** At most one for each seat. */
  readonly choices: readonly Choice[];
  /** Why the script ended the match or, if it `failed`, its error. */
  readonly ending: string;
  readonly failed: boolean;
}

export interface DefenseSurvey extends Survey {
  /** For each build of the Preview. `reason` is that of the first that failed. */
  readonly accepted: readonly boolean[];
  /** As they would be after the builds or, with sequence 0, as they are. */
  readonly routes: readonly Route[];
}

export interface DefenseSnapshot extends Snapshot {
  readonly wave: number;
  readonly baseHealth: number;
  readonly enemiesAlive: number;
  /** By seat, as are `giftable` and `figures`. */
  readonly scores: readonly Score[];
  readonly giftable: readonly number[];
  readonly figures: readonly Figures[];
  /** Unless this is set, `structures` holds only those that are new or changed. */
  readonly allStructures: boolean;
  readonly structures: readonly Structure[];
  readonly structuresRemoved: readonly number[];
  readonly nextWave: readonly WaveGroup[];
  readonly nextWaveTick: number;
  /** Null while calling the next wave would be refused. */
  readonly callBonus: number | null;
  readonly bossHealth: number;
  /** Nothing can be sold while this holds. */
  readonly waveOverdue: boolean;
  /** Null if it has not changed, and always in a match with no script. */
  readonly mode: Mode | null;
}
