// The colours, light and plants of each theme that a map can name.

export interface Theme {
  /** Two tones of low ground, and one of high. */
  readonly ground: readonly [number, number, number];
  /** Dark and light, as are those below. */
  readonly rock: readonly [number, number];
  readonly trodden: readonly [number, number];
  readonly masonry: number;
  /** What lies on top of ruins and crags. */
  readonly cover: number;
  readonly haze: number;
  readonly sun: number;
  readonly sky: number;
  /** The props that grow wild on crags and round the map, and how thickly. */
  readonly wild: readonly string[];
  readonly wildShare: number;
  readonly leaves: readonly [number, number];
  readonly tufts: number;
  readonly flowers: readonly number[];
  /** How brightly cracks in the ground glow. */
  readonly embers: number;
  readonly snowy?: boolean;
}

const GRASS: Theme = {
  ground: [0x4f7f3c, 0x8cab4e, 0xb0ae62],
  rock: [0x6b6560, 0xb0a592],
  trodden: [0x93744c, 0xc4a672],
  masonry: 0xa8a090,
  cover: 0x62883e,
  haze: 0xb4cbdc,
  sun: 0xffecc8,
  sky: 0xb4d0ff,
  wild: ["pine", "pine", "tree"],
  wildShare: 1,
  leaves: [0x2b6638, 0x6a9634],
  tufts: 0x7a9c3c,
  flowers: [0xffffff, 0xffe25a, 0xc9a8ff],
  embers: 0,
};

const THEMES: Partial<Record<string, Theme>> = {
  desert: {
    ground: [0xc9a064, 0xe2c58c, 0xd9a870],
    rock: [0x8c5238, 0xd69c6a],
    trodden: [0x9c7850, 0xb8966a],
    masonry: 0xcfb48c,
    cover: 0xb47a50,
    haze: 0xecd9bc,
    sun: 0xfff0d4,
    sky: 0xc4d0f0,
    wild: ["cactus", "rock", "bush", "rock"],
    wildShare: 0.3,
    leaves: [0x5c7c40, 0x8c9648],
    tufts: 0x9c8c4c,
    flowers: [0xb08458],
    embers: 0,
  },
  snow: {
    ground: [0xc4d3e2, 0xecf0f2, 0xf4f5f4],
    rock: [0x4c5566, 0x929bab],
    trodden: [0x7f8490, 0xa9b0bc],
    masonry: 0xa8967c,
    cover: 0xe8eef5,
    haze: 0xd3dfee,
    sun: 0xffeed4,
    sky: 0x9cbcff,
    wild: ["pine"],
    wildShare: 0.9,
    leaves: [0x24504a, 0x4a7868],
    tufts: 0xc4c0b4,
    flowers: [0xffffff],
    snowy: true,
    embers: 0,
  },
  ash: {
    ground: [0x5c5a60, 0x8c8888, 0x9c948e],
    rock: [0x302c34, 0x6c6468],
    trodden: [0x8a7c70, 0xa89a8a],
    masonry: 0x857d7c,
    cover: 0x77706f,
    haze: 0x80625c,
    sun: 0xffe4c8,
    sky: 0xb8bce0,
    wild: ["dead_tree", "dead_tree", "rock"],
    wildShare: 0.45,
    leaves: [0x5a4c34, 0x84603a],
    tufts: 0x4a423c,
    flowers: [0xff8a30, 0x38343a],
    embers: 1,
  },
};

/** Grass for a name that this client does not know. */
export function themeOf(name: string): Theme {
  return (Object.hasOwn(THEMES, name) ? THEMES[name] : undefined) ?? GRASS;
}
