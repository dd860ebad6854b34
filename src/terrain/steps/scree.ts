import * as z from 'zod';
import { createGrid, mapGrid } from '../../core/grid.js';
import { clamp } from '../../core/maths.js';
import { quantity } from '../../core/parameter.js';
import { maskParameter } from '../../graph/operands.js';
import { defineStep } from '../../graph/registry.js';
import { erodeSchema } from '../erosion-schema.js';
import { MOVED_PORTS, movedTo } from '../moved.js';
import { scree } from '../scree.js';

/** A slide spreads as diffusion does, so its steps grow with the square of the cells that it covers. */
const [STEPS_PER_SQUARE_CELL, MOST_STEPS] = [2, 1000];
/** The `hardness` of the process at which even a cliff stands. */
const SHEER = 6;

export const screeStep = defineStep({
  id: 'scree',
  description: 'Ground that is too steep slides down, and lies as scree. The volume stays the same.',
  parameters: z.object({
    restAngle: erodeSchema.shape.restAngle,
    distance: quantity('m', 1, 5000, 'About how far it falls; at most 22 cells of the simulation grid.').default(80),
    hardness: maskParameter('Where the rock stands steeper.').optional(),
  }),
  ...MOVED_PORTS,
  reach: () => 'world',
  run({ restAngle, distance, hardness: hard }, layers, frame) {
    const cells = distance / frame.window.spacing;
    const steps = clamp(Math.round(STEPS_PER_SQUARE_CELL * cells * cells), 1, MOST_STEPS);
    const none = createGrid(2, 2);
    const hardness = hard ? mapGrid(layers.height, (_, i) => SHEER * hard[i]) : none;
    const { height } = scree.run({ restAngle, steps }, { height: layers.height, hardness, ledges: none }, frame);
    return movedTo(layers, height, { isScree: true });
  },
});
