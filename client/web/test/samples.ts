// Small maps and messages for the tests to vary.
import { type GameMap, Phase, type Seat, type Welcome } from "redoubt-client";
import {
  type DefenseSnapshot,
  Difficulty,
  Gait,
  Goal,
  NO_BOOST,
  Priority,
  type Rules,
  type Structure,
  Targets,
  Weapon,
} from "redoubt-client/defense";
import { Ray, Vector3 } from "three";
import { Match } from "../src/engine/match/match";
import { DefenseState } from "../src/games/defense/state";

/** 128 m square, with a corner every 2 m. */
export function fieldMap(heightAt: (x: number, z: number) => number = () => 0): GameMap {
  const heightsM = new Float32Array(65 * 65).map((_, i) =>
    heightAt((i % 65) * 2, Math.floor(i / 65) * 2),
  );
  return {
    name: "field",
    sizeX: 128,
    sizeZ: 128,
    ground: { columns: 65, rows: 65, spacingM: 2, heightsM },
    mesh: null,
    blocks: [],
    base: { x: 64, y: heightAt(64, 64), z: 64 },
    baseRadiusM: 4,
    spawns: [{ x: 120, y: heightAt(120, 64), z: 64 }],
    spawnRadiusM: 4,
    cellM: 2,
    regionM: 32,
    noBuild: [],
    props: [],
    theme: "grass",
  };
}

/** A floor at height 0, and a bridge at height 6 over x from 10 to 20. */
export function bridgeMap(): GameMap {
  const quad = (from: number, to: number, y: number) => [
    from,
    y,
    0,
    from,
    y,
    128,
    to,
    y,
    128,
    to,
    y,
    0,
  ];
  const vertices = new Float32Array([...quad(0, 128, 0), ...quad(10, 20, 6)]);
  const indices = new Uint32Array([0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]);
  return { ...fieldMap(), ground: null, mesh: { vertices, indices } };
}

export const GUN = 0;
export const WALL = 1;

export const NO_PAYLOAD = { data: new Uint8Array(), bytes: new Uint8Array() };

export function rules(): Rules {
  const gun = {
    name: "gun",
    cost: 60,
    heightM: 2.4,
    weapon: Weapon.Gun,
    damage: 10,
    rangeM: 16,
    minRangeM: 0,
    reloadS: Math.fround(0.2),
    blastRadiusM: 0,
    model: "gun",
    hint: "",
    targets: Targets.Both,
    level: 0,
    upgrade: null,
    worth: 60,
    slow: 0,
    upgrades: [],
    aura: null,
    blocksFire: false,
  };
  const wall = { ...gun, name: "wall", model: "wall", cost: 5, worth: 5, weapon: Weapon.Unarmed };
  return {
    name: "classic",
    goal: Goal.Survive,
    difficulty: Difficulty.Normal,
    refundShare: 0.75,
    enemies: [
      { name: "soldier", gait: Gait.Foot, model: "soldier", hint: "", size: 1, colour: null },
    ],
    durationS: 180,
    baseHealth: 100,
    waveStartsS: [2, 24],
    structures: [gun, wall],
  };
}

export function welcome(): Welcome {
  return {
    type: "welcome",
    game: "defense",
    matchId: "m",
    player: 0,
    seats: 8,
    ticksPerSecond: 30,
    ticksPerSnapshot: 2,
    inviteUrl: "",
    map: fieldMap(),
    ...NO_PAYLOAD,
    token: "",
    lastSequence: 0,
  };
}

export function defenseState(changes: Partial<Welcome> = {}): DefenseState {
  return new DefenseState(new Match({ ...welcome(), ...changes }), rules());
}

export function seat(player: number, changes: Partial<Seat> = {}): Seat {
  return {
    player,
    name: `Player ${player + 1}`,
    connected: true,
    colour: player,
    ready: false,
    participant: player + 1,
    nameFixed: false,
    ...changes,
  };
}

export function snapshot(changes: Partial<DefenseSnapshot>): DefenseSnapshot {
  return {
    type: "snapshot",
    tick: 0,
    phase: Phase.Running,
    elapsedTicks: 0,
    wave: 0,
    baseHealth: 100,
    enemiesAlive: 0,
    scores: [],
    giftable: [],
    allStructures: false,
    structures: [],
    structuresRemoved: [],
    regions: null,
    ...NO_PAYLOAD,
    figures: [],
    nextWave: [],
    nextWaveTick: 0,
    callBonus: null,
    bossHealth: 0,
    waveOverdue: false,
    mode: null,
    ...changes,
  };
}

export function structure(id: number, changes: Partial<Structure> = {}): Structure {
  return {
    id,
    kind: GUN,
    owner: 0,
    cellX: id,
    cellZ: 5,
    y: 0,
    health: 1,
    priority: Priority.Nearest,
    refund: 45,
    boost: NO_BOOST,
    ...changes,
  };
}

export function rayBetween(from: [number, number, number], to: [number, number, number]): Ray {
  return new Ray(new Vector3(...from)).lookAt(new Vector3(...to));
}

export function rayDownTo(x: number, z: number): Ray {
  return rayBetween([x, 50, z], [x, 0, z]);
}
