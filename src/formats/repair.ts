import { InputError } from '../core/errors.js';
import { type Grid, rangeOf } from '../core/grid.js';
import { fillVoids } from './fill-voids.js';
import type { GroundOptions } from './ground-options.js';
import { chooseHeightRule, type HeightOptions } from './height-rule.js';
import type { Raster } from './raster.js';
import { markVoids } from './samples.js';
import { findSpikes, leastSpikeOn } from './spikes.js';
import { smoothTerraces } from './terraces.js';

export type RepairOptions = HeightOptions &
  Pick<GroundOptions, 'nodata' | 'fillVoids' | 'removeSpikes' | 'smoothTerraces'>;

export interface Repairs {
  /** 1 where a sample had no value. */
  readonly voids?: Uint8Array;
  readonly voidCount: number;
  readonly spikeCount: number;
  /** Whether the scale of the heights was assumed. */
  readonly assumed: boolean;
  /** The heights of black and white, if the values were levels. */
  readonly levelRange?: readonly [number, number];
  readonly notes: string[];
}

/** Values that mark voids by custom, often with no tag to say so; the outermost come first. */
const CUSTOMARY_VOIDS = [-999999, -99999, -32768, -32767, -9999, 65535, 32767];
const ABSURD = 1e9;
/** A customary value is a height after all if other samples come this close to it. */
const NEAR = 500;

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Turns infinities and customary marks into NaN, and gives the range of what is left. */
function markUntaggedVoids(data: Float32Array, heights: boolean): [number, number] {
  let range = rangeOf(data);
  if (range[0] < -ABSURD || range[1] > ABSURD) {
    for (let i = 0; i < data.length; i++) if (Math.abs(data[i]) > ABSURD) data[i] = Number.NaN;
    range = rangeOf(data);
  }
  for (const mark of heights ? CUSTOMARY_VOIDS : []) {
    if (!range.includes(mark)) continue;
    const others = (value: number): boolean => Math.abs(value - mark) < NEAR && !CUSTOMARY_VOIDS.includes(value);
    if (!data.some(others)) range = rangeOf(markVoids(data, mark));
  }
  return range;
}

/** The least height of a spike, in stored units: more than a cell is wide, or a good share of a picture's range. */
function leastSpike(
  grid: Grid,
  raster: Raster,
  range: readonly [number, number],
  cellSize: number | undefined,
  options: HeightOptions,
): number {
  const { scale, assumed } = chooseHeightRule(raster, range, options);
  if (cellSize && !assumed) return leastSpikeOn(cellSize) / Math.abs(scale);
  const step = Math.floor(grid.data.length / 20_000) | 1;
  const some = Float32Array.from(
    { length: Math.floor(grid.data.length / step) },
    (_, index) => grid.data[index * step],
  );
  const sorted = some.filter((value) => !Number.isNaN(value)).sort();
  const trim = Math.floor(sorted.length / 200);
  return Math.max((sorted[sorted.length - 1 - trim] - sorted[trim]) / 5 || 0, (raster.white ?? 0) / 10);
}

/** Turns a grid of stored values into sound heights in metres, in place. Valid samples are scaled and nothing more. */
export function repair(grid: Grid, raster: Raster, cellSize: number | undefined, options: RepairOptions): Repairs {
  const { data } = grid;
  const notes: string[] = [];
  markVoids(data, options.nodata);
  // A black pixel is how Terrain-RGB tiles say that they have no data.
  if (raster.encoding === 'terrain-rgb') markVoids(data, -10000);
  let range = markUntaggedVoids(data, !raster.white);
  if (range[0] > range[1]) throw new InputError('it holds no heights: every sample is a void');

  let voids: Uint8Array | undefined;
  let voidCount = 0;
  for (let i = 0; i < data.length; i++) {
    if (!Number.isNaN(data[i])) continue;
    voids ??= new Uint8Array(data.length);
    voids[i] = 1;
    voidCount++;
  }
  const spikes =
    options.removeSpikes === false ? [] : findSpikes(grid, leastSpike(grid, raster, range, cellSize, options));
  for (const at of spikes) data[at] = Number.NaN;
  if (spikes.length > 0) range = rangeOf(data);

  if (raster.sampleType.endsWith('int8') && !raster.encoding) {
    const smoothed = options.smoothTerraces !== false;
    if (smoothed) smoothTerraces(grid);
    notes.push(
      `it has only 8 bits a sample, which makes terraces${smoothed ? '; they were smoothed' : ''}. A 16-bit file would be better`,
    );
  }
  if (voids && options.fillVoids === false) for (let i = 0; i < data.length; i++) if (voids[i]) data[i] = range[0];
  if (voids || spikes.length > 0) fillVoids(grid);
  const share = `${((100 * voidCount) / data.length).toPrecision(2)}% of its samples`;
  if (voids)
    notes.push(
      `filled ${count(voidCount, 'void')} (${share})${options.fillVoids === false ? ' with the lowest height' : ''}`,
    );
  if (spikes.length > 0) notes.push(`removed ${count(spikes.length, 'lone spike')}`);

  const { scale, offset, assumed, note } = chooseHeightRule(raster, range, options);
  if (note) notes.push(note);
  if (scale !== 1 || offset !== 0) for (let i = 0; i < data.length; i++) data[i] = data[i] * scale + offset;
  const levelRange = raster.white ? ([offset, offset + raster.white * scale] as const) : undefined;
  return { levelRange, voids, voidCount, spikeCount: spikes.length, assumed, notes };
}
