import { InputError } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import { type Warning, warningInto } from '../core/warnings.js';
import { fillVoids } from './fill-voids.js';
import type { GroundOptions } from './ground-options.js';
import { asLevelsIfStretched, checkHeights, chooseHeightRule, type HeightOptions } from './height-rule.js';
import type { Raster } from './raster.js';
import { findSpikes, leastSpikeOn } from './spikes.js';
import { smoothTerraces } from './terraces.js';
import { ABSURD, markUntaggedVoids } from './untagged-voids.js';
import { markVoids, rescale, totalsOf } from './values.js';

export type RepairOptions = HeightOptions &
  Pick<GroundOptions, 'nodata' | 'fillVoids' | 'removeCollar' | 'removeSpikes' | 'smoothTerraces'>;

export interface Repairs {
  /** 1 where a sample had no value. */
  readonly voids?: Uint8Array;
  readonly voidCount: number;
  readonly spikeCount: number;
  /** Whether the scale of the heights was assumed. */
  readonly assumed: boolean;
  /** The heights of black and white, if the values were levels. */
  readonly levelRange?: readonly [number, number];
  readonly warnings: Warning[];
}

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

function maskOfVoids(data: Float32Array): Uint8Array {
  const voids = new Uint8Array(data.length);
  for (let i = 0; i < data.length; i++) if (Number.isNaN(data[i])) voids[i] = 1;
  return voids;
}

/** The range of a sample of the values, but for the odd few at each end. */
function usualRange(data: Float32Array): [number, number] {
  const step = Math.floor(data.length / 20_000) | 1;
  const some = Float32Array.from({ length: Math.floor(data.length / step) }, (_, index) => data[index * step]);
  const sorted = some.filter((value) => !Number.isNaN(value)).sort();
  const trim = Math.floor(sorted.length / 200);
  return [sorted[trim], sorted[sorted.length - 1 - trim]];
}

/** Turns a grid of stored values into sound heights in metres, in place. Valid samples are scaled and nothing more. */
export function repair(grid: Grid, opened: Raster, cellSize: number | undefined, options: RepairOptions): Repairs {
  const { data } = grid;
  const warnings: Warning[] = [];
  const warn = warningInto(warnings);
  markVoids(data, options.nodata);
  // A black pixel is how Terrain-RGB tiles say that they have no data.
  if (opened.encoding === 'terrain-rgb') markVoids(data, -10000);
  const totals = opened.white ? totalsOf(data) : markUntaggedVoids(grid, opened, cellSize, options, warn);
  if (totals.count === 0) throw new InputError('it holds no heights: every sample is a void');
  let range: [number, number] = [totals.min, totals.max];
  const voidCount = data.length - totals.count;
  const voids = voidCount > 0 ? maskOfVoids(data) : undefined;
  const raster = asLevelsIfStretched(opened, range);
  const [low, high] = usualRange(data);
  checkHeights(raster, high, options);
  // A spike is higher than a cell is wide, or than a good share of a picture's range.
  const rule = chooseHeightRule(raster, range, options);
  const leastSpike =
    cellSize && !rule.assumed
      ? leastSpikeOn(cellSize) / Math.abs(rule.scale)
      : Math.max((high - low) / 5 || 0, (raster.white ?? 0) / 10);
  const spikes = options.removeSpikes === false ? [] : findSpikes(grid, leastSpike);
  for (const at of spikes) data[at] = Number.NaN;
  if (spikes.length > 0) {
    const { min, max } = totalsOf(data);
    range = [min, max];
  }

  if (raster.sampleType.endsWith('int8') && !raster.encoding) {
    const smoothed = options.smoothTerraces !== false;
    if (smoothed) smoothTerraces(grid);
    warn(
      `it has only 8 bits a sample, which makes terraces${smoothed ? '; they were smoothed' : ''}. A 16-bit file would be better`,
      'file-repaired',
    );
  }
  if (voids && options.fillVoids === false) for (let i = 0; i < data.length; i++) if (voids[i]) data[i] = range[0];
  if (voids || spikes.length > 0) fillVoids(grid);
  const share = `${((100 * voidCount) / data.length).toPrecision(2)}% of its samples`;
  if (voids)
    warn(
      `filled ${count(voidCount, 'void')} (${share})${options.fillVoids === false ? ' with the lowest height' : ''}`,
      'voids-filled',
    );
  if (spikes.length > 0) warn(`removed ${count(spikes.length, 'lone spike')}`, 'file-repaired');

  const { scale, offset, assumed, note } = chooseHeightRule(raster, range, options);
  if (!range.every((value) => Math.abs(value * scale + offset) <= ABSURD)) {
    throw new InputError(
      `a scale of ${scale} and an offset of ${offset} give it impossible heights; set heightScale or heightRange`,
    );
  }
  if (note) warn(note, assumed ? 'height-range-assumed' : 'file-assumed');
  rescale(data, scale, offset);
  const levelRange = raster.white ? ([offset, offset + raster.white * scale] as const) : undefined;
  return { levelRange, voids, voidCount, spikeCount: spikes.length, assumed, warnings };
}
