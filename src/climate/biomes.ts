import * as z from 'zod';
import { createGrid, type Grid } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import { noiseGrid } from '../core/noise.js';
import { quantity } from '../core/parameter.js';
import { blur, displace, resize } from '../core/resample.js';
import { coarser, type Size } from '../core/window.js';
import type { Operator } from '../graph/operator.js';
import { field, fields, scalar } from '../graph/ports.js';
import type { Climate } from './climate.js';
import { biomeAt, tableSchema } from './whittaker.js';

export const biomesSchema = z.strictObject({
  table: tableSchema.optional().describe('Replaces the table of biomes by temperature and precipitation.'),
  distortion: quantity('m', 0, 100_000, 'How far noise pushes the borders about. Default: 1% of the world.').optional(),
  blend: quantity('m', 0, 100_000, "Width over which neighbours' reliefs mix. Default: 2.5% of the world.").optional(),
});

const parametersSchema = biomesSchema.required({ table: true });

export interface Biomes {
  /** The climate as the biomes meet it, pushed about by noise. */
  borderWarmth: Grid;
  borderRain: Grid;
  /** By name, for the biomes that are present; they sum to 1. */
  biomeWeights: Record<string, Grid>;
}

type Reads = Pick<Climate, 'warmth' | 'lapse' | 'precipitation'> & { raised: Grid };

const BORDER_RESOLUTION = 513;

/** As shares of the world's side: how far borders are pushed, the wavelength of the push, and the width over which reliefs mix. */
const [DISTORTION, PUSH_WAVELENGTH, BLEND] = [0.01, 0.08, 0.025];
const PUSH_NOISE = { octaves: 5, gain: 0.65 };
/** A blend is this many standard deviations of its blur wide. */
const BLEND_SIGMAS = 3;

export function usualBorders(size: Size): { distortion: number; blend: number } {
  const span = Math.sqrt(size[0] * size[1]);
  return { distortion: DISTORTION * span, blend: BLEND * span };
}

export const biomes: Operator<z.output<typeof parametersSchema>, Reads, Biomes> = {
  id: 'biomes',
  parameters: parametersSchema,
  inputs: { warmth: field('°C'), lapse: scalar('°C/m'), precipitation: field('mm/year'), raised: field('m') },
  outputs: {
    borderWarmth: field('°C', { symmetry: { seam: 0.02 }, locks: { hint: 'warmth', widening: 1 } }),
    borderRain: field('mm/year', { symmetry: { seam: 0.02 }, locks: { hint: 'rain', widening: 1 } }),
    biomeWeights: fields('', { symmetry: { seam: 0.03 } }),
  },
  reach: () => 'world',
  async run(
    { table, distortion, blend },
    { warmth, lapse, precipitation, raised },
    { seed, window: simulation, size, seaLevel },
  ): Promise<Biomes> {
    const window = coarser(simulation, BORDER_RESOLUTION);
    const span = Math.sqrt(size[0] * size[1]);
    const push = (axis: string): Grid =>
      noiseGrid(window, { seed: seedFor(seed, axis), wavelength: PUSH_WAVELENGTH * span, ...PUSH_NOISE });
    const [east, south] = [push('east'), push('south')];
    const reach = (distortion ?? usualBorders(size).distortion) / window.spacing;
    const borderWarmth = displace(warmth, east, south, reach);
    const borderRain = displace(precipitation, east, south, reach);

    const [heights, celsius, rain] = [raised, borderWarmth, borderRain].map((layer) => resize(layer, warmth).data);
    const present = new Map<string, Grid>();
    for (let i = 0; i < heights.length; i++) {
      const name = biomeAt(table, celsius[i] - lapse * Math.max(0, heights[i] - seaLevel), rain[i]);
      const area = present.get(name) ?? createGrid(warmth.columns, warmth.rows);
      present.set(name, area);
      area.data[i] = 1;
    }
    const sigma = (((blend ?? usualBorders(size).blend) / size[0]) * (warmth.columns - 1)) / BLEND_SIGMAS;
    const biomeWeights = Object.fromEntries([...present].map(([name, area]) => [name, blur(area, sigma)]));
    return { borderWarmth, borderRain, biomeWeights };
  },
};
