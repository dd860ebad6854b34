import * as z from 'zod';
import { mapGrid, rangeOf } from '../../core/grid.js';
import { RADIANS_PER_DEGREE, smoothstep, tan } from '../../core/maths.js';
import { quantity } from '../../core/parameter.js';
import { blur, resize, slopeOf } from '../../core/resample.js';
import { coarser } from '../../core/window.js';
import { defineStep } from '../../graph/registry.js';
import { addedTo, MOVED_PORTS } from '../moved.js';
import { spread } from '../weather/fans.js';
import { thicknessOn } from '../weather/level.js';

/** Samples across the map on which the sediment runs, and the steps that it takes to come to rest there. */
const [RESOLUTION, STEPS] = [257, 1200];
/** The usual depth, as a share of the relief. */
const USUAL_DEPTH = 0.01;
/** The slopes that start to shed, and that shed the whole depth, as multiples of the slope of rest. */
const SHEDDING = [1, 3] as const;
/** In samples of that grid: the blur of those slopes, which keeps the loss too even to see. */
const SLOPE_BLUR = 2;

export const sedimentStep = defineStep({
  id: 'sediment',
  description: 'Washes a layer off the slopes, and lays it down as valley floors, aprons and fans.',
  parameters: z.object({
    depth: quantity('m', 0, 1000, 'Of the layer. Default: a hundredth of the relief.').optional(),
    restAngle: quantity('°', 0.5, 30, 'The slope at which it comes to rest.').default(4),
  }),
  ...MOVED_PORTS,
  reach: () => 'world',
  run({ depth, restAngle }, layers, { window }) {
    const [lowest, highest] = rangeOf(layers.height.data);
    const rest = tan(restAngle * RADIANS_PER_DEGREE);
    const small = coarser(window, RESOLUTION);
    const given = resize(layers.height, small);
    const shed = mapGrid(
      blur(slopeOf(given, small.spacing), SLOPE_BLUR),
      (slope) => (depth ?? USUAL_DEPTH * (highest - lowest)) * smoothstep(...SHEDDING, slope / rest),
    );
    const bared = mapGrid(given, (height, i) => height - shed.data[i]);
    const surface = spread(bared, given, new Float32Array(given.data.length).fill(rest * small.spacing), STEPS);
    const thickness = mapGrid(surface, (height, i) => height - bared.data[i]);
    const [covered, loose] = [surface, thickness].map((grid) => resize(grid, window).data);
    const wear = resize(shed, window, 'linear');
    const rock = mapGrid(layers.height, (height, i) => height - wear.data[i]);
    const deposits = mapGrid(rock, (height, i) => thicknessOn(height, covered[i], loose[i], 0));
    const height = mapGrid(rock, (own, i) => own + deposits.data[i]);
    return addedTo(layers, { height, wear, deposits, scree: mapGrid(rock, () => 0) });
  },
});
