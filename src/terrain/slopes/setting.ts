import type { Grid } from '../../core/grid.js';
import { hash, random } from '../../core/hash.js';
import { type Noise, noiseGrid } from '../../core/noise.js';
import { coarser, type Window } from '../../core/window.js';
import type { Bedrock } from '../geology.js';

/** What all the processes of slopes share. */
export interface Setting {
  readonly window: Window;
  readonly bedrock: Bedrock;
  /** In metres: the size of the smallest forms. It is a cell, unless cells are very fine. */
  readonly unit: number;
  /** The height below which the land is left as it is. */
  readonly datum: number;
  /** Rise over run, smoothed. */
  readonly slope: Grid;
  /** From about -1 to 1: regions of craggy and of rounded ground, and of deep and of shallow dissection. */
  readonly regions: Grid;
  readonly dissection: Grid;
}

const BROAD_RESOLUTION = 257;

/** The compass bearing along which the belts of rock, its beds and its main joints run. */
export function strikeOf({ seed }: Pick<Bedrock, 'seed'>): number {
  return 180 * random(seed, 7);
}

export function noiseOf(
  { seed }: Pick<Bedrock, 'seed'>,
  salt: number,
  wavelength: number,
  octaves: number,
  more: Partial<Noise> = {},
): Noise {
  return { seed: hash(seed, 100 + salt), wavelength, octaves, ...more };
}

/** Noise whose wavelength is in valley scales, on a small grid that spans the map. */
export function broadNoise(
  { window, bedrock }: Pick<Setting, 'window' | 'bedrock'>,
  salt: number,
  scales: number,
  octaves: number,
  more?: Partial<Noise>,
): Grid {
  return noiseGrid(coarser(window, BROAD_RESOLUTION), noiseOf(bedrock, salt, scales * bedrock.scale, octaves, more));
}
