// What the player is about to build, or has selected. Only the server decides what is built.
import type { Action } from "redoubt-client";
import {
  type DefenseCommand,
  Priority,
  type Site,
  type Structure,
  type StructureKind,
} from "redoubt-client/defense";
import { Box3, type Ray, Vector3 } from "three";
import type { Terrain } from "../../../engine/render/terrain";
import { keepsFloor, siteAlong } from "../build_grid";
import { type DefenseState, isWall } from "../state";
import { footOf, meetsGhost } from "./ghost";
import { wallLine } from "./wall_line";

/** The ground may lie this far below the height that the server gives a structure. */
const FOOTING_M = 1;
const PRIORITIES = [Priority.Nearest, Priority.First, Priority.Strongest, Priority.Weakest];

/** Sends a command and returns its sequence number. */
export type SendCommand = (command: DefenseCommand | Extract<Action, { type: "ping" }>) => number;

export class Builder {
  /** The kind of structure in hand. */
  kind: number | null = null;
  /** Where it would go: the cell under the pointer, or a dragged line. */
  plan: readonly Site[] = [];
  /** Whether a finger has placed the ghost, and a second tap there would build it. */
  awaitsTap = false;
  /** Whether the next click marks a place for everyone. */
  pinging = false;
  private lineStart: Site | null = null;
  private selectedId: number | null = null;

  constructor(
    private readonly state: DefenseState,
    private readonly terrain: Terrain,
    private readonly send: SendCommand,
  ) {}

  get held(): StructureKind | undefined {
    return this.kind === null ? undefined : this.state.rules.structures[this.kind];
  }

  get laying(): boolean {
    return this.lineStart !== null;
  }

  get selected(): Structure | undefined {
    return this.selectedId === null ? undefined : this.state.structure(this.selectedId);
  }

  /** Takes a kind in hand, or puts it back if it is there already. */
  toggle(kind: number): void {
    if (kind >= this.state.rules.structures.length) return;
    const wasHeld = kind === this.kind;
    this.cancel();
    if (!wasHeld) this.kind = kind;
  }

  togglePing(): void {
    const { pinging } = this;
    this.cancel();
    this.pinging = !pinging;
  }

  cancel(): void {
    this.pinging = false;
    this.kind = this.selectedId = null;
    this.abandonPlan();
  }

  abandonPlan(): void {
    this.lineStart = null;
    this.plan = [];
    this.awaitsTap = false;
  }

  aim(ray: Ray): void {
    if (this.kind === null) return;
    const site = siteAlong(this.terrain, ray);
    this.awaitsTap = false;
    if (!this.lineStart) {
      this.plan = site ? [site] : [];
    } else if (site) {
      const line = wallLine(this.terrain, this.lineStart, site);
      const free = (cell: Site) => !this.state.taken(cell) && keepsFloor(this.terrain, cell);
      this.plan = line.length > 1 ? line.filter(free) : line;
    }
  }

  /** Returns whether the drag that may follow lays walls. Otherwise it is free to pan. */
  beginLine(ray: Ray): boolean {
    if (!isWall(this.held)) return false;
    this.lineStart = siteAlong(this.terrain, ray);
    return this.lineStart !== null;
  }

  /** Builds the plan or, with nothing in hand, selects what the ray meets. */
  confirm(ray: Ray): void {
    const { kind } = this;
    if (this.pinging) {
      this.ping(ray);
      return;
    }
    if (kind === null) {
      this.selectedId = this.structureAlong(ray);
      return;
    }
    this.aim(ray);
    this.buildPlan(kind);
  }

  /**
   * A finger cannot hover, so its first tap shows a tower's ghost, and a tap on the ghost builds it.
   * `reach` is the angle that half a fingertip covers, in radians.
   */
  tap(ray: Ray, reach = 0): void {
    if (this.kind === null || isWall(this.held)) this.confirm(ray);
    else if (this.ghostAlong(ray, reach)) this.buildPlan(this.kind);
    else this.placeGhost(ray);
  }

  /** Leaves the ghost where the ray meets the map, to await a tap. */
  placeGhost(ray: Ray): void {
    this.aim(ray);
    this.awaitsTap = this.plan.length > 0;
  }

  /** The foot of the ghost that awaits a tap, if a finger on this ray is on it. */
  ghostAlong(ray: Ray, reach: number): Vector3 | null {
    const { held } = this;
    const { cellM } = this.terrain.map;
    if (!held || !this.awaitsTap) return null;
    const [site] = this.plan;
    return meetsGhost(ray, site, cellM, held.heightM, reach) ? footOf(site, cellM) : null;
  }

  ping(ray: Ray): void {
    const distanceM = this.terrain.distanceAlong(ray);
    if (distanceM < Infinity) this.send({ type: "ping", at: ray.at(distanceM, new Vector3()) });
    this.pinging = false;
  }

  /** `branch` is a place in the `upgrades` of the selected structure's kind. */
  upgrade(branch: number): void {
    const { selected } = this;
    if (!selected) return;
    const kind = this.state.rules.structures[selected.kind].upgrades.at(branch);
    if (kind !== undefined) this.send({ type: "upgrade", structure: selected.id, kind });
  }

  cyclePriority(): void {
    if (!this.selected) return;
    const { id, priority } = this.selected;
    const next = PRIORITIES[(PRIORITIES.indexOf(priority) + 1) % PRIORITIES.length];
    this.send({ type: "priority", structure: id, priority: next });
  }

  sell(): void {
    if (!this.selected) return;
    this.send({ type: "sell", structure: this.selected.id });
    this.selectedId = null;
  }

  private buildPlan(kind: number): void {
    for (const site of this.plan) {
      this.state.expectBuild(this.send({ type: "build", kind, site }), kind, site);
    }
    this.abandonPlan();
  }

  private structureAlong(ray: Ray): number | null {
    const { map, rules } = this.state;
    const box = new Box3();
    const hit = new Vector3();
    let nearest: number | null = null;
    // With no slack, a press on the very edge of a cell would tie with the ground, and miss.
    let nearestM = this.terrain.distanceAlong(ray) + FOOTING_M;
    for (const { id, kind, cellX, cellZ, y } of this.state.structures) {
      box.min.set(cellX * map.cellM, y, cellZ * map.cellM);
      box.max.set(map.cellM, rules.structures[kind].heightM, map.cellM).add(box.min);
      box.min.y -= FOOTING_M;
      if (ray.intersectBox(box, hit) && hit.distanceTo(ray.origin) < nearestM) {
        nearest = id;
        nearestM = hit.distanceTo(ray.origin);
      }
    }
    return nearest;
  }
}
