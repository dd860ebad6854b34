import * as z from 'zod';
import { createGrid, mapGrid, rangeOf } from '../../core/grid.js';
import { lerp, smoothstep } from '../../core/maths.js';
import { maskParameter } from '../../graph/operands.js';
import { defineStep } from '../../graph/registry.js';
import { erodeSchema, valleyScale } from '../erosion-schema.js';
import { glaciers } from '../glaciers.js';
import { MOVED_PORTS, movedTo } from '../moved.js';
import { dissected } from './incision.js';
import { changedAt, drained, VALLEY_SCALE } from './valleys.js';

/** Shares of the land's relief: where the snowfields start, and where they are whole. */
const SNOW_LINE = [0.1, 0.35];
/** With more snow, every steep gully would hold ice, and become a round pit. */
const SNOWFALL = 0.14;
/** The share of the old ground that shows in a trough's walls. */
const ROUGHNESS = 0.15;
/** To a valley scale. */
const CELLS = 64;
/** Ice first deepens its valleys, which on smooth ground it would not find. */
const DEEPENING = { amount: 0.5, steepness: 33, levels: 2 };

export const glaciersStep = defineStep({
  id: 'glaciers',
  description: 'Ice cuts the valleys below the snowfields into U-shaped troughs.',
  parameters: z.object({
    amount: erodeSchema.shape.glaciers.describe('How wide and deep the troughs are.'),
    snow: maskParameter('The snowfields that feed the ice. Default: the high ground.').optional(),
    basins: erodeSchema.shape.basins.unwrap().default(0),
    scale: VALLEY_SCALE,
  }),
  ...MOVED_PORTS,
  reach: () => 'world',
  run({ amount, snow, basins, scale: asked }, layers, frame) {
    const scale = valleyScale({ scale: asked }, frame.size);
    const [lowest, highest] = rangeOf(layers.height.data);
    const [from, to] = SNOW_LINE.map((share) => lerp(Math.max(lowest, frame.seaLevel), highest, share));
    const snowfields = mapGrid(
      layers.height,
      (height, i) => snow?.[i] ?? (to > from ? smoothstep(from, to, height) : 0),
    );
    const valleys = dissected(
      layers.height,
      { ...DEEPENING, amount: DEEPENING.amount * Math.min(1, amount), scale },
      frame,
      DEEPENING.levels,
    );
    const fed = mapGrid(valleys, (height, i) => (snow ? lerp(layers.height.data[i], height, snow[i]) : height));
    const carved = changedAt(fed, frame, { scale, cells: CELLS }, (height, own) => {
      const inputs = { ...drained(height), snowfields, hardness: createGrid(2, 2, 1) };
      const iced = glaciers.run({ scale, amount: SNOWFALL * amount, basins }, inputs, own);
      return mapGrid(iced.height, (floor, i) => lerp(floor, height.data[i], ROUGHNESS) + iced.basins.data[i]);
    });
    return movedTo(layers, carved);
  },
});
