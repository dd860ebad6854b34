import { InputError } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import { fillVoids } from './fill-voids.js';
import type { GroundOptions } from './ground-options.js';
import { chooseHeightRule, type HeightOptions } from './height-rule.js';
import type { Raster } from './raster.js';
import { findSpikes, leastSpikeOn } from './spikes.js';
import { smoothTerraces } from './terraces.js';
import { markVoids, rescale, type Totals, totalsOf } from './values.js';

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

/** Turns infinities and customary marks among heights into NaN, and gives the totals of what is left. */
function markUntaggedVoids(data: Float32Array): Totals {
  let totals = totalsOf(data);
  if (totals.min < -ABSURD || totals.max > ABSURD) totals = totalsOf(markVoids(data, undefined, ABSURD));
  for (const mark of CUSTOMARY_VOIDS) {
    if (mark !== totals.min && mark !== totals.max) continue;
    const without = totalsOf(markVoids(data.slice(), mark));
    const nearest = mark < 0 ? without.min : without.max;
    if (Math.abs(nearest - mark) < NEAR && !CUSTOMARY_VOIDS.includes(nearest)) continue;
    markVoids(data, mark);
    totals = without;
  }
  return totals;
}

function maskOfVoids(data: Float32Array): Uint8Array {
  const voids = new Uint8Array(data.length);
  for (let i = 0; i < data.length; i++) if (Number.isNaN(data[i])) voids[i] = 1;
  return voids;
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
  const totals = raster.white ? totalsOf(data) : markUntaggedVoids(data);
  if (totals.count === 0) throw new InputError('it holds no heights: every sample is a void');
  let range: [number, number] = [totals.min, totals.max];
  const voidCount = data.length - totals.count;
  const voids = voidCount > 0 ? maskOfVoids(data) : undefined;
  const spikes =
    options.removeSpikes === false ? [] : findSpikes(grid, leastSpike(grid, raster, range, cellSize, options));
  for (const at of spikes) data[at] = Number.NaN;
  if (spikes.length > 0) {
    const { min, max } = totalsOf(data);
    range = [min, max];
  }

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
  if (!range.every((value) => Math.abs(value * scale + offset) <= ABSURD)) {
    throw new InputError(
      `a scale of ${scale} and an offset of ${offset} give it impossible heights; set heightScale or heightRange`,
    );
  }
  if (note) notes.push(note);
  rescale(data, scale, offset);
  const levelRange = raster.white ? ([offset, offset + raster.white * scale] as const) : undefined;
  return { levelRange, voids, voidCount, spikeCount: spikes.length, assumed, notes };
}
