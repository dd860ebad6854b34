import * as z from 'zod';
import { checked } from '../core/checked.js';
import { InputError } from '../core/errors.js';
import type { Host } from '../core/host.js';
import { learnedOptions, openLearned } from '../learn/source.js';
import { type Area, placeOfWindow, windowFor } from './area.js';
import type { HeightWindow } from './world.js';

const schema = z.strictObject({ ...learnedOptions, seed: z.int().min(0).max(0xffffffff).default(1) });
const DEFAULT_SIZE = 8000;
/** Windows may lie this far from the origin, in metres. */
const REACH = 1e8;

/** The keys of a recipe's `learned` source, without `type`. */
export type LearnedRecipe = z.input<typeof schema>;

/** Ground straight from a model, with no world pass. Windows of one spacing join to the bit, wherever they lie. */
export interface LearnedGround {
  /** The model's landforms; none for the paper's network. */
  readonly landforms: readonly string[];
  /** Nearly all of the ground lies between these heights. */
  readonly heightRange: readonly [number, number];
  readonly credits: readonly string[];
  window(area: Area): HeightWindow;
}

/** The paper's single map and any painted regions are stretched over `size`. */
export async function learnedGroundOn(
  host: Host,
  recipe: LearnedRecipe,
  size: number | readonly [number, number] = DEFAULT_SIZE,
): Promise<LearnedGround> {
  const { seed, ...options } = checked(schema, recipe);
  const sides = typeof size === 'number' ? ([size, size] as const) : size;
  if (sides.length !== 2 || !sides.every((side) => side > 0 && side <= REACH))
    throw new InputError(`size must be from 0 to ${REACH} m, but is ${size}`);
  const source = await openLearned(options, { seed, size: sides, seaLevel: 0, role: 'base', host, warn(): void {} });
  return {
    landforms: source.landforms,
    heightRange: source.heightRange,
    credits: source.credits ?? [],
    window(area: Area): HeightWindow {
      const window = windowFor(area, area.spacing ?? source.cell, [REACH, REACH]);
      return { ...placeOfWindow(window), heights: source.sample(window) };
    },
  };
}
