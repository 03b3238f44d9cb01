// Rebuilds the list of standing structures from the differences that snapshots carry.
import type { DefenseSnapshot, Structure } from "./messages";

export class StructureSet {
  /** A new array whenever any has changed. */
  all: readonly Structure[] = [];
  private readonly byId = new Map<number, Structure>();

  get(id: number): Structure | undefined {
    return this.byId.get(id);
  }

  /** Call it for every snapshot, in order. */
  apply({ allStructures, structures, structuresRemoved }: DefenseSnapshot): void {
    if (allStructures) this.byId.clear();
    for (const id of structuresRemoved) this.byId.delete(id);
    for (const structure of structures) this.byId.set(structure.id, structure);
    if (allStructures || structures.length + structuresRemoved.length > 0) {
      this.all = [...this.byId.values()];
    }
  }
}
