// The colours that carry meaning in tower defense.

export const ENEMY = 0xd8261c;
export const HOME = 0xffd45e;
export const ROUTE = 0xffe2b8;
export const PREVIEWED_ROUTE = 0x50f0ff;
export const AURA = 0x9dff7a;
