// Towers and walls: those that stand, those asked for, and the one in the player's hand.
import type { Roster } from "redoubt-client";
import { boostedRangeM, NO_BOOST, type Site, type Structure, Weapon } from "redoubt-client/defense";
import { Color, Vector3 } from "three";
import { Batch } from "../../../engine/render/batch";
import { box, Model } from "../../../engine/render/models/model";
import { ownerColour } from "../../../engine/render/palette";
import type { SurfaceMaterials } from "../../../engine/render/surface_materials";
import type { Builder } from "../input/builder";
import type { DefenseState } from "../state";
import { structureModel } from "./models/towers";
import type { SceneContext } from "./scene_context";

const BURNS_BELOW_HEALTH = 0.35;
const REFUSED = new Color(0xff2010);

const CRYSTAL_TURN_PER_S = 0.9;

export class Structures {
  /** For each site of the player's plan, whether the server would refuse it. */
  planRefused: readonly boolean[] = [];
  private owners: Color[] = [];
  private roster: Roster | null = null;
  private readonly solid: readonly Batch[];
  private readonly ghostly: readonly Batch[];
  private readonly refused: readonly Batch[];
  private surveyed: readonly Structure[] = [];
  private readonly highlight: Batch;
  private readonly foot = new Vector3();

  constructor(
    private readonly context: SceneContext,
    private readonly surfaces: SurfaceMaterials,
    private readonly state: DefenseState,
  ) {
    const { scene } = context;
    const models = state.rules.structures.map(structureModel);
    this.ghostly = models.map((model) => new Batch(scene, model.clone(), "ghostly"));
    this.refused = models.map((model) => new Batch(scene, model.clone(), "refused"));
    this.solid = models.map((model) => new Batch(scene, model));
    this.highlight = new Batch(
      scene,
      new Model().add({ glow: 1 }, box([2.4, 1.2, 2.4], [0, -1, 0])).finish(),
    );
  }

  draw(builder: Builder, timeS: number): void {
    this.spreadFrost();
    this.drawStanding(timeS);
    this.drawGhosts(builder);
    this.drawGuides(builder);
    for (const batch of this.solid) batch.flush();
    for (const batch of this.ghostly) batch.flush();
    for (const batch of this.refused) batch.flush();
    this.highlight.flush();
  }

  colourOf(player: number): Color {
    const { roster } = this.state.match;
    if (roster !== this.roster) this.owners = [];
    this.roster = roster;
    return (this.owners[player] ??= new Color(ownerColour(roster, player)));
  }

  private spreadFrost(): void {
    const { structures, rules } = this.state;
    if (structures === this.surveyed) return;
    this.surveyed = structures;
    const kinds = rules.structures;
    const auras = structures
      .filter(({ kind }) => kinds[kind].weapon === Weapon.Frost)
      .map((tower) => {
        const { x, z } = this.footOf(tower);
        return { x, z, radiusM: boostedRangeM(kinds[tower.kind], tower.boost) };
      });
    this.context.zones.freeze(auras);
  }

  private drawStanding(timeS: number): void {
    const { structures, rules } = this.state;
    const { bars, effects, turrets } = this.context;
    for (let i = 0; i < structures.length; i++) {
      const { id, kind, owner, health, boost } = structures[i];
      const { weapon, heightM, aura } = rules.structures[kind];
      const aim = turrets.aimOf(id);
      const spins = weapon === Weapon.Frost || (weapon === Weapon.Unarmed && aura);
      const yaw = spins ? (timeS * CRYSTAL_TURN_PER_S) % (2 * Math.PI) : aim?.yaw;
      this.add(this.solid[kind], structures[i], this.colourOf(owner), yaw, aim?.recoil);
      const top = this.footOf(structures[i]);
      if (weapon === Weapon.Frost) effects.chill(top, boostedRangeM(rules.structures[kind], boost));
      top.y += heightM;
      bars.add("friend", health, top.x, top.y + 1, top.z, 1.8);
      if (health < BURNS_BELOW_HEALTH) effects.burn(top);
    }
  }

  private drawGhosts({ kind, plan }: Builder): void {
    const { pending, match } = this.state;
    const own = this.colourOf(match.welcome.player);
    for (let i = 0; i < pending.length; i++) {
      this.add(this.ghostly[pending[i].kind], pending[i].site, own);
    }
    if (kind === null) return;
    for (let i = 0; i < plan.length; i++) {
      if (this.planRefused[i]) this.add(this.refused[kind], plan[i], REFUSED);
      else this.add(this.ghostly[kind], plan[i], own);
    }
  }

  private drawGuides({ held, plan, selected }: Builder): void {
    const site = selected ?? plan.at(-1);
    const kind = selected ? this.state.rules.structures[selected.kind] : held;
    if (!site || !kind) {
      this.surfaces.hideGuides();
      return;
    }
    const foot = this.footOf(site);
    const rangeM = boostedRangeM(kind, selected?.boost ?? NO_BOOST);
    this.surfaces.showGuides(foot, kind.minRangeM, rangeM, !selected);
    if (selected) this.highlight.stand(foot.x, foot.y, foot.z).paint(this.colourOf(selected.owner));
  }

  /** Until it fires, a turret faces away from the base. */
  private add(batch: Batch, site: Site, colour: Color, yaw?: number, recoil = 0): void {
    const { x, y, z } = this.footOf(site);
    const { base } = this.state.map;
    batch.stand(x, y, z).paint(colour, recoil, yaw ?? Math.atan2(x - base.x, z - base.z));
  }

  private footOf({ cellX, cellZ, y }: Site): Vector3 {
    const { cellM } = this.state.map;
    return this.foot.set((cellX + 0.5) * cellM, y, (cellZ + 0.5) * cellM);
  }
}
