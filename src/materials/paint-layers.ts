/** In the order that the paint kernel writes them. */
export const PAINT_LAYERS = ['sand', 'dirt', 'grass', 'scrub', 'forest', 'gravel', 'rock', 'snow'] as const;

/** A material of the ground. */
export type PaintLayer = (typeof PAINT_LAYERS)[number];
