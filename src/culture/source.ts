import * as z from 'zod';
import { didYouMean, InputError } from '../core/errors.js';
import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { lerp, smoothstep } from '../core/maths.js';
import { quantity, share, wholeNumber } from '../core/parameter.js';
import { blur } from '../core/resample.js';
import type { SourceContext } from '../core/source.js';
import { defineSource } from '../graph/registry.js';
import { BARE, type ColourClass, classesSchema, classify, DEFAULT_CLASSES } from './classes.js';
import { cultureOptions } from './options.js';
import { type Plot, plotNamed } from './plots.js';
import type { Scan } from './scan.js';
import type { Sequence } from './sequence.js';

export const cultureSourceOptions = {
  path: z.string().min(1).describe('A folder of scans or photos, an animated GIF, or one picture.').optional(),
  simulate: z
    .strictObject({
      spores: wholeNumber(1, 200, 'How many land on the dish by chance.').default(12),
      hours: wholeNumber(24, 1000, 'How long it grows.').default(192),
      size: wholeNumber(128, 2048, 'Pixels on a side of its pictures.').default(384),
    })
    .describe('In place of a path: a simulated dish, grown from the seed.')
    .optional(),
  time: share('From the first frame to the last; between frames, the two are blended.').default(1),
  plot: z
    .string()
    .optional()
    .describe('d2 is all of the second dish, and d2p19 its nineteenth square. Default: the crop, or else d1.'),
  height: quantity(
    'm',
    0,
    20_000,
    'Of the densest growth above the medium. Default: from the size of the world.',
  ).optional(),
  floor: quantity(
    'm',
    -12_000,
    12_000,
    'Height of the bare medium. Default: under the sea for a base, and otherwise 0.',
  ).optional(),
  class: z
    .string()
    .optional()
    .describe('Gives the full height where colonies are of this colour class, and none elsewhere, as a mask needs.'),
  classes: classesSchema.optional().describe('Replaces the colour classes.'),
  ...cultureOptions,
};

export type CultureSourceOptions = z.output<z.ZodObject<typeof cultureSourceOptions>>;

const SIMULATED_CREDIT: string = 'The culture is simulated, not a real one.';

/** The height at which growth leaves the sea, and how much faster the ground falls below it. */
const [SHORE, SEA_STEEPNESS] = [0.04, 4];

export function usualCultureHeight(role: SourceContext['role'], size: SourceContext['size']): number {
  return role === 'mask' ? 1 : 7.5 * Math.sqrt(Math.sqrt(size[0] * size[1]));
}

/** The height of the bare medium. */
export function usualCultureFloor(
  { mapping }: { readonly mapping?: string },
  height: number,
  { role, seaLevel }: Pick<SourceContext, 'role' | 'seaLevel'>,
): number {
  if (role !== 'base') return 0;
  return mapping === 'paper' ? seaLevel : seaLevel - height * SHORE * SEA_STEEPNESS;
}

function classMask(scan: Scan, plot: Plot, name: string, classes: readonly ColourClass[]): Grid {
  const names = [BARE, ...classes].map((known) => known.name);
  const id = names.findIndex((known) => known.toLowerCase() === name.toLowerCase());
  if (id < 0)
    throw new InputError(`there is no class "${name}".${didYouMean(name, names)} The classes are ${names.join(', ')}.`);
  const heights = scan.heights(plot);
  const ids = classify({ heights, colours: scan.colours(plot) }, classes);
  return mapGrid(
    blur(
      mapGrid(heights, (_, i) => Number(ids[i] === id)),
      1.5,
    ),
    (value) => smoothstep(0.3, 0.7, value),
  );
}

/** The nearest sound frames before and after `time`, blended. */
async function atTime(sequence: Sequence, time: number, gridOf: (scan: Scan) => Grid): Promise<Grid> {
  const place = time * (sequence.frames.length - 1);
  const nearest = async (start: number, step: number): Promise<{ index: number; grid: Grid } | undefined> => {
    for (let index = start; index >= 0 && index < sequence.frames.length; index += step) {
      const scan = await sequence.scan(index);
      if (scan) return { index, grid: gridOf(scan) };
    }
    return undefined;
  };
  const before = await nearest(Math.floor(place), -1);
  const after = before?.index === place ? undefined : await nearest(Math.floor(place) + 1, 1);
  if (!before || !after) return (before ?? after)?.grid ?? createGrid(2, 2);
  const weight = (place - before.index) / (after.index - before.index);
  return mapGrid(before.grid, (value, i) => lerp(value, after.grid.data[i], weight));
}

/** The frames that the options name, and where `time` falls among them. */
async function openFrames(options: CultureSourceOptions, context: SourceContext): Promise<[Sequence, number]> {
  const { path, simulate, time } = options;
  const { openSequence, sequenceOf } = await import('./sequence.js');
  if (path !== undefined && !simulate) return [await openSequence(path, options, context.host, context), time];
  if (path !== undefined || !simulate)
    throw new InputError('give either a path to pictures, or simulate: {} for a simulated dish.');
  const { simulatedFrames } = await import('./simulation/frames.js');
  // The blank dish shows the medium, and the last frame sets the scale; only the frame asked for is needed between.
  const wanted = Math.round(time * simulate.hours);
  const hours = [...new Set([0, wanted, simulate.hours])];
  const frames = simulatedFrames({ ...simulate, seed: context.seed }, hours);
  return [await sequenceOf(frames, options, context), hours.indexOf(wanted) / (hours.length - 1)];
}

/** A plot's ground in metres. As a base, bare medium is sea, so that the coast follows the colonies. */
export async function cultureGround(
  options: CultureSourceOptions,
  context: SourceContext,
): Promise<{ grid: Grid; credits: string[] }> {
  const { role, size, seaLevel } = context;
  const [sequence, time] = await openFrames(options, context);
  const plot = options.plot === undefined ? sequence.plots[0] : plotNamed(sequence.plots, options.plot);
  const { class: wanted, classes = DEFAULT_CLASSES } = options;
  const shares = await atTime(sequence, time, (scan) =>
    wanted ? classMask(scan, plot, wanted, classes) : scan.heights(plot),
  );
  const height = options.height ?? usualCultureHeight(role, size);
  const credits = sequence.simulated ? [SIMULATED_CREDIT] : [];
  if (options.floor !== undefined || role !== 'base' || options.mapping === 'paper') {
    const floor = options.floor ?? usualCultureFloor(options, height, context);
    return { grid: mapGrid(shares, (value) => floor + height * value), credits };
  }
  const grid = mapGrid(shares, (value) => seaLevel + height * (value - SHORE) * (value < SHORE ? SEA_STEEPNESS : 1));
  return { grid, credits };
}

export const cultureSource = defineSource({
  id: 'culture',
  description: 'What grows in a Petri dish, from its scans or photos.',
  parameters: z.strictObject(cultureSourceOptions),
  open: async (options, context) => context.fromGrid(await cultureGround(options, context)),
});
