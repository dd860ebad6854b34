// The seamless generator is one small network that doubles the resolution of ground. It starts from a coarse network of
// valleys and runs once for each level, told the level and the landform. Level 0 is the finest.

/** The number of doublings; the valley network is the level of this number. */
export const LEVELS = 4;
export const FEATURES = 12;
export const HIDDEN_LAYERS = 4;
/** Coarse cells lost on each side to the features, the hidden layers and the output layer. */
export const REACH = HIDDEN_LAYERS + 2;
export const LEAK = 0.2;
/** Every level passes through this filter. It is zero at two cells a wave, so no chequer pattern can get through. */
export const FINISH_FILTER: readonly number[] = [-1 / 16, 4 / 16, 10 / 16, 4 / 16, -1 / 16];
export const FINISH_REACH = 2;

/** What is measured from a landform's ground, rather than trained. All in metres. */
export interface Landform {
  readonly name: string;
  readonly meanHeight: number;
  readonly deviation: number;
  /** The typical rise over one cell, by level. */
  readonly rise: number[];
  /** The typical difference from the level above, by level. */
  readonly detail: number[];
  readonly valleys: Valleys;
}

/** A slope is `exp(contrast * noise) / (drained cells + hillside) ^ concavity`. */
export interface ValleyShape {
  readonly concavity: number;
  readonly hillside: number;
  readonly contrast: number;
}

/** A valley network that is fitted to a landform. Its values `from` become the heights `to`, in metres. */
export interface Valleys extends ValleyShape {
  readonly from: number[];
  readonly to: number[];
}

export function layerShapes(width: number): { inputs: number; outputs: number }[] {
  return Array.from({ length: HIDDEN_LAYERS + 1 }, (_, layer) => ({
    inputs: layer === 0 ? FEATURES : width,
    outputs: layer === HIDDEN_LAYERS ? 4 : width,
  }));
}
