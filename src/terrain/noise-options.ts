import * as z from 'zod';
import { NOISE_STYLES } from '../core/noise.js';
import { quantity, share, wholeNumber } from '../core/parameter.js';

export const noiseOptions = {
  basis: z.enum(['simplex', 'perlin']).default('simplex').describe('The lattice noise of each octave.'),
  style: z
    .enum(NOISE_STYLES)
    .optional()
    .describe('Rolling, with sharp crests, or with round tops. Default: ridged for the base, else fbm.'),
  wavelength: quantity('m', 1, 1e7, 'Length of the largest features. Default: from the size of the world.').optional(),
  scale: quantity('', 0.01, 100, 'Factor on the default wavelength and height, which keeps the slopes.').default(1),
  octaves: wholeNumber(
    1,
    14,
    'Number of ever finer noises that are summed. Default: 7, or 5 for an example.',
  ).optional(),
  lacunarity: quantity('', 1.2, 3, 'How many times finer each octave is than the last.').default(2),
  gain: quantity('', 0.1, 0.9, 'How strong each octave is beside the last.').default(0.5),
  warp: quantity(
    'wavelengths',
    0,
    1,
    'How far the pattern is pushed about. Default: 0.025 for the base, else 0.',
  ).optional(),
  stretch: quantity(
    '',
    1,
    10,
    'How many times longer than wide features are. Default: 1.6 for the base, else 1.',
  ).optional(),
  direction: quantity('°', 0, 360, 'Compass bearing along which features stretch. Default: from the seed.').optional(),
  height: quantity(
    'm',
    0,
    20000,
    'From the lowest land to the highest. Default: from the size of the world.',
  ).optional(),
  floor: quantity(
    'm',
    -12000,
    12000,
    'Lowest height, where the shape is none. Default: just above the sea for the base, else 0.',
  ).optional(),
  shape: z
    .enum(['island', 'coast', 'none'])
    .optional()
    .describe('Where the sea lies. Default: island for the base, else none.'),
  land: quantity('', 0.02, 0.95, 'Share of an island or coast map that is land.').default(0.42),
  seaward: quantity('°', 0, 360, 'Compass bearing of the sea from a coast.').default(270),
  headland: share('How far the sea wraps round the sides of a coast; 1 makes a peninsula.').default(0),
  plains: share('Share of the land that is low and gentle. Default: 0.4 for the base, else 0.').optional(),
};

export type NoiseOptions = z.output<z.ZodObject<typeof noiseOptions>>;
