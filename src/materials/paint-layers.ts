/** The materials of a recipe that names none, in their order. */
export const PAINT_LAYERS = ['sand', 'dirt', 'grass', 'scrub', 'forest', 'gravel', 'rock', 'snow'] as const;

/** The name of a default material. */
export type PaintLayer = (typeof PAINT_LAYERS)[number];

/** With the defaults that are switched on. */
export const MAX_MATERIALS: number = 32;
