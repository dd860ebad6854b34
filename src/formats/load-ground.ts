import { InputError } from '../core/errors.js';
import type { Point } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';
import type { Warning } from '../core/warnings.js';
import type { Size } from '../core/window.js';
import { chooseRegion } from './crop.js';
import { LOCAL } from './crs.js';
import { type EarthPlace, frameOfRegion, survey } from './geodesy.js';
import type { GroundOptions } from './ground-options.js';
import { type FormatHost, withRaster } from './open.js';
import { type GeoTransform, type Raster, type Region, SAMPLE_LIMIT, warningsOf } from './raster.js';
import { repair } from './repair.js';

/** An elevation file or heightmap, ready to build on. */
export interface Ground {
  /** Metres, repaired, with no NaN. */
  readonly grid: Grid;
  /** True metres from the first sample's centre to the last's; undefined if nothing gives a scale. */
  readonly size: Size | undefined;
  /** Whether it is a measured elevation model, rather than a picture or a terrain tool's output. */
  readonly surveyed: boolean;
  readonly place?: EarthPlace;
  /** The coordinates of the samples, for writing them again. */
  readonly frame?: GeoTransform;
  /** 1 where a sample was filled. */
  readonly voids?: Uint8Array;
  readonly repairs: { readonly voids: number; readonly spikes: number };
  /** Whether the scale of the heights is the default, because nothing gave one. */
  readonly assumedHeights: boolean;
  /** The heights of black and white, if it is a picture. */
  readonly levelRange?: readonly [number, number];
  readonly warnings: Warning[];
  readonly credits: string[];
}

function cellSizeGiven(
  { size, cellSize }: GroundOptions,
  { columns, rows }: Region,
  own: Point | undefined,
): Point | undefined {
  if (size !== undefined && cellSize !== undefined) throw new InputError('give size or cellSize, not both');
  if (cellSize !== undefined) return typeof cellSize === 'number' ? [cellSize, cellSize] : cellSize;
  if (size === undefined) return undefined;
  if (typeof size !== 'number') return [size[0] / (columns - 1), size[1] / (rows - 1)];
  const [x, y] = own ?? [1, 1];
  const factor = size / Math.max(x * (columns - 1), y * (rows - 1));
  return [x * factor, y * factor];
}

export function checkRegion({ columns, rows }: Region, raster: Raster): void {
  if (columns < 2 || rows < 2)
    throw new InputError(`ground needs at least 2 x 2 samples, but there are ${columns} x ${rows}`);
  if (columns * rows <= SAMPLE_LIMIT) return;
  const side = Math.sqrt(SAMPLE_LIMIT);
  const advice = raster.overviews?.length ? `, or choose one of its ${raster.overviews.length} overviews` : '';
  throw new InputError(
    `its ${columns} x ${rows} samples are more than the limit of ${side} x ${side}; crop it${advice}`,
  );
}

/** Reads, joins, crops, measures and repairs the files that a recipe or a command names. */
export function loadGround(options: GroundOptions, host: FormatHost): Promise<Ground> {
  return withRaster(options.path, options, host, async (raster) => {
    const { region, notes } = await chooseRegion(raster, options);
    checkRegion(region, raster);
    const { columns, rows } = region;
    const own = raster.frame && frameOfRegion(raster.frame, region);
    const measured = own && (await survey(own, columns, rows));
    const given = cellSizeGiven(options, region, measured?.cellSize);
    const cell = given ?? measured?.cellSize;
    if (cell && !(Math.min(...cell) > 0 && Math.max(...cell) < 1e7))
      throw new InputError(`its cells have an impossible size, ${cell[0]} x ${cell[1]} m; set cellSize`);
    const grid = { columns, rows, data: await raster.read(region) };
    const repairs = repair(grid, raster, cell && Math.max(...(measured?.cellSize ?? cell)), options);
    return {
      grid,
      size: cell && [cell[0] * (columns - 1), cell[1] * (rows - 1)],
      surveyed: own !== undefined && !repairs.assumed && raster.format !== 'Terragen',
      place: measured?.place,
      frame: given ? { west: 0, north: (rows - 1) * given[1], stepX: given[0], stepY: given[1], crs: LOCAL } : own,
      voids: repairs.voids,
      repairs: { voids: repairs.voidCount, spikes: repairs.spikeCount },
      levelRange: repairs.levelRange,
      assumedHeights: repairs.assumed,
      warnings: warningsOf(raster, notes, repairs.warnings),
      credits: [...(raster.credits ?? [])],
    };
  });
}
