import * as z from 'zod';
import { quantity, share, wholeNumber } from '../core/parameter.js';
import { MAX_SAMPLES } from './plots.js';

const [corner, side] = [0, 8].map((least) => wholeNumber(least, 100_000, 'Pixels.'));

/** How pictures become heights, for the source, the commands and the server alike. */
export const cultureOptions = {
  order: z
    .enum(['name', 'time'])
    .default('name')
    .describe('Frames go by their names (image2 before image10), or by when they were taken.'),
  every: wholeNumber(1, 10_000, 'Uses every nth frame.').default(1),
  dishes: z
    .enum(['find', 'none'])
    .default('find')
    .describe('"none" takes the whole picture as one culture, whatever rims it shows.'),
  plotSize: wholeNumber(32, MAX_SAMPLES, "Pixels on a side of a dish's square plots.").default(512),
  crop: z
    .tuple([corner, corner, side, side])
    .optional()
    .describe('A plot of your own: left, top, width and height, in pixels of the first frame.'),
  samples: wholeNumber(
    16,
    MAX_SAMPLES,
    'Scales a plot to this many on its longer side. Default: one for each pixel; 512 to 1024 for a whole dish.',
  ).optional(),
  mapping: z
    .enum(['growth', 'paper'])
    .default('growth')
    .describe('Height is what has grown on the medium, or plain luminance as Lamers and van Eck have it.'),
  colonies: z
    .enum(['auto', 'paler', 'darker', 'both'])
    .default('auto')
    .describe('How colonies differ from the medium.'),
  blur: quantity('', 0, 16, 'Standard deviation of the blur, in 512ths of the plot.').default(1.5),
  stack: wholeNumber(0, 4, 'Ever smaller and lower copies of the plot to add to it.').default(0),
  noise: share('Share of the height that is fine Perlin noise.').default(0),
};

export const cultureSchema = z.strictObject(cultureOptions);
export type CultureOptions = z.input<typeof cultureSchema>;
export type CultureSettings = z.output<typeof cultureSchema>;
