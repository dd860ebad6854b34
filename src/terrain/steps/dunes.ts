import * as z from 'zod';
import { createGrid, type Grid, mapGrid } from '../../core/grid.js';
import { cos, RADIANS_PER_DEGREE, sin } from '../../core/maths.js';
import { quantity } from '../../core/parameter.js';
import { HEIGHT } from '../../graph/operator.js';
import { field, plain } from '../../graph/ports.js';
import { defineStep } from '../../graph/registry.js';
import { DUNE_HEIGHT, type DuneWind, dunes, LEAST_CELLS, WAVELENGTH } from '../dunes.js';
import { valleyScale } from '../erosion-schema.js';
import { valuesOn } from '../process.js';

function windFrom(bearing: number): DuneWind {
  const angle = bearing * RADIANS_PER_DEGREE;
  return { east: createGrid(2, 2, -sin(angle)), north: createGrid(2, 2, -cos(angle)) };
}

export const dunesStep = defineStep({
  id: 'dunes',
  description: 'Buries gentle land under sand, with crests across the wind.',
  parameters: z.object({
    spacing: quantity(
      'm',
      1,
      10_000,
      `From crest to crest; at least ${LEAST_CELLS} cells of the simulation grid. Default: from the size of the world.`,
    ).optional(),
    height: quantity('m', 0.1, 500, 'Of the dunes. Default: an eighth of their spacing.').optional(),
    from: quantity('°', 0, 360, "The compass bearing that the wind blows from. Default: the climate's.").optional(),
  }),
  inputs: { ...HEIGHT, wind: plain<DuneWind>('wind'), duneSand: field('') },
  outputs: { ...HEIGHT, duneSand: field<Grid>('', { symmetry: { seam: 0.02 } }) },
  reach: () => 'world',
  run(parameters, layers, frame) {
    const asked = parameters.spacing ?? WAVELENGTH * valleyScale({}, frame.size);
    const spacing = Math.max(asked, LEAST_CELLS * frame.window.spacing);
    const amount = parameters.height === undefined ? 1 : parameters.height / (DUNE_HEIGHT * spacing);
    const wind = parameters.from === undefined ? layers.wind : windFrom(parameters.from);
    const inputs = { height: layers.height, desert: createGrid(2, 2, 1), wind };
    const { height, sand } = dunes.run({ scale: spacing / WAVELENGTH, amount }, inputs, frame);
    const cover = valuesOn(sand, frame.window);
    return { height, duneSand: mapGrid(layers.duneSand, (old, i) => Math.max(old, cover[i])) };
  },
});
