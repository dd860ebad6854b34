import * as z from 'zod';
import { createGrid, type Grid, mapGrid } from '../../core/grid.js';
import { share } from '../../core/parameter.js';
import { blur, slopeOf } from '../../core/resample.js';
import type { Frame } from '../../graph/operator.js';
import { defineStep } from '../../graph/registry.js';
import { erodeSchema, valleyScale } from '../erosion-schema.js';
import { fillSlots } from '../hillslope.js';
import { incision } from '../incision.js';
import { MOVED_PORTS, movedTo } from '../moved.js';
import { changedAt, drained, VALLEY_SCALE } from './valleys.js';

/** Coarse grids cut the valleys, and finer ones their side streams: cells to a valley scale, and rounds at the full amount. */
const LEVELS = [
  { cells: 8, rounds: 24 },
  { cells: 16, rounds: 16 },
  { cells: 32, rounds: 10 },
  { cells: 64, rounds: 6 },
];
/** Rivers stop cutting at this share of the slope round them, which is blurred over so many valley scales. */
const [RIVER_SHARE, SLOPE_BLUR] = [0.5, 0.5];
const EVEN = createGrid(2, 2, 1);

/** The ground with valleys cut into it, on the first `levels` grids. */
export function dissected(
  given: Grid,
  { amount, scale, steepness }: Record<'amount' | 'scale' | 'steepness', number>,
  frame: Frame,
  levels: number = LEVELS.length,
): Grid {
  const { spacing } = frame.window;
  const slopes = blur(slopeOf(given, spacing), (SLOPE_BLUR * scale) / spacing);
  const uplift = mapGrid(slopes, (slope) => RIVER_SHARE * slope);
  const rock = { uplift, hardness: EVEN, dissection: EVEN, creepRates: null };
  const cut = LEVELS.slice(0, levels).reduce((ground, { cells, rounds }) => {
    const parameters = { scale, steepness, steps: Math.ceil(amount * rounds), gradient: 1, dissection: 1, creep: 1 };
    return changedAt(ground, frame, { scale, cells }, (height, own) =>
      fillSlots(incision.run(parameters, { ...drained(height), ...rock }, own).height),
    );
  }, given);
  return amount > 0 ? mapGrid(cut, (height, i) => Math.min(height, given.data[i])) : given;
}

export const incisionStep = defineStep({
  id: 'incision',
  description: 'Streams cut a tree of valleys into the land, and carry the ground away.',
  parameters: z.object({
    amount: share('How long the streams cut.').default(0.5),
    scale: VALLEY_SCALE,
    steepness: erodeSchema.shape.steepness.describe("Slope of the valleys' sides in steep country."),
  }),
  ...MOVED_PORTS,
  reach: () => 'world',
  run({ amount, scale: asked, steepness }, layers, frame) {
    const scale = valleyScale({ scale: asked }, frame.size);
    return movedTo(layers, dissected(layers.height, { amount, scale, steepness }, frame));
  },
});
