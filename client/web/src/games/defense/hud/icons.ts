// The icons of structures and enemies. styles/hud.css gives each class of path its colour.
import { type EnemyKind, Gait } from "redoubt-client/defense";
import type { Icon } from "../../../engine/ui/icons";
import type { Design } from "../scene/models/towers";

const TOWER = "M9 32l3-15h-3v-4h18v4h-3l3 15z";

const PLINTH = "M8 32l2-10h20l2 10z";

const STRUCTURES: Record<Design, Icon> = {
  gun: { stone: TOWER, iron: "M22 5h15v2H22zM22 8.5h15v2H22z", owned: "M10 12l2-9h11l3 9z" },
  cannon: {
    iron: "M17 12L32 1l4 6-15 10z",
    owned: "M9 17a9 9 0 0 1 18 0h3v3H6v-3z",
    stone: "M6 32l1-11h22l1 11z",
  },
  lance: {
    stone: "M11 32l3-19h8l3 19z",
    iron: "M3 6h28V4l9 3.5-9 3.5V9H3z",
    owned: "M11 12V3h9l5 9z",
  },
  flak: {
    iron: "M14 15L21 0l2.5 1-6 15zM21 16l7-14 2.5 1-6 15z",
    owned: "M11 21l2-8h13l3 8z",
    stone: PLINTH,
  },
  flame: {
    fire: "M20 0c1 6 8 7 8 13a8 5 0 0 1-16 0c0-3 2-5 3-7l2 3c2-2 3-5 3-9z",
    owned: "M9 16h22l-3 5H12z",
    stone: PLINTH,
  },
  frost: {
    ice: "M20 0l5 8-5 10-5-10zM9 7l5 3 2 8-6-5zM31 7l-5 3-2 8 6-5z",
    owned: "M11 18h18v3H11z",
    stone: PLINTH,
  },
  beacon: {
    aura: "M15.5 7a4.5 4.5 0 1 1 0 .1zM11 1q-5 6 0 12l-2 1q-6-7 0-14zM29 1q5 6 0 12l2 1q6-7 0-14z",
    owned: "M18 13h4l3 8H15z",
    stone: PLINTH,
  },
  wall: {
    stone:
      "M4 8h7v5h5.5V8h7v5H29V8h7v10H4zM4 19h15.5v6H4zM20.5 19H36v6H20.5zM4 26h7v6H4zM12 26h16v6H12zM29 26h7v6h-7z",
  },
};

const ENEMIES: Record<string, Icon> = {
  soldier: {
    foe: "M16 5a4 4 0 1 1 0 .1zM13 11h14v11h-2v10h-4v-8h-2v8h-4V22h-2z",
    iron: "M29 2l1-2 1 2v30h-2z",
  },
  swarm: {
    foe: "M15 9a5 5 0 1 1 0 .1zM5 21a5 5 0 1 1 0 .1zM25 20a5 5 0 1 1 0 .1zM16 27a4 4 0 1 1 0 .1z",
  },
  runner: {
    foe: "M24 5a4 4 0 1 1 0 .1zM20 9l8 3-4 7 6 4-2 9h-4l1-7-5-2-6 8-3-3 6-9z",
    iron: "M4 10h11v2H4zM1 16h11v2H1z",
  },
  tank: {
    iron: "M24 9h14v3H24zM7 22h24a4 4 0 0 1 0 8H7a4 4 0 0 1 0-8z",
    foe: "M12 6h12l2 8h6l3 7H3l3-7h4z",
  },
  flyer: { foe: "M20 2l3 10 15 7v3l-15-3-1 6 5 4v2l-7-2-7 2v-2l5-4-1-6-15 3v-3l15-7z" },
  boss: {
    foe: "M6 1l7 7h14l7-7-1 13-2 9-5 2v6H14v-6l-5-2-2-9z",
    fire: "M12 14l6 3-1 3-5-1zM28 14l-6 3 1 3 5-1z",
  },
};

export const ICONS = {
  ...STRUCTURES,
  ...ENEMIES,
  ping: { line: "M20 28c-12-13-9-24 0-24s12 11 0 24zM18 13a2 2 0 1 1 0 .1" },
};

const BY_GAIT = new Map([
  [Gait.Vehicle, "tank"],
  [Gait.Flyer, "flyer"],
]);

export function enemyIcon({ model, gait }: EnemyKind): string {
  return Object.hasOwn(ENEMIES, model) ? model : (BY_GAIT.get(gait) ?? "soldier");
}
