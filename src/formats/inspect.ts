import { InputError } from '../core/errors.js';
import type { Point } from '../core/geometry.js';
import type { Warning } from '../core/warnings.js';
import { chooseRegion } from './crop.js';
import { type EarthPlace, frameOfRegion, survey } from './geodesy.js';
import type { GroundOptions } from './ground-options.js';
import { type FormatHost, withRaster } from './open.js';
import { type HeightRule, type Raster, type Region, warningsOf } from './raster.js';
import { markVoids, totalsOf } from './values.js';

/** A file's values as it stores them, before any repair or scaling; null stands for none. */
export interface Inspection {
  readonly format: string;
  readonly sampleType: string;
  readonly encoding: string | null;
  readonly width: number;
  readonly height: number;
  readonly min: number | null;
  readonly max: number | null;
  readonly mean: number | null;
  readonly nodataCount: number;
  /** True metres, east-west and north-south. */
  readonly cellSize: Point | null;
  readonly size: Point | null;
  readonly place: EarthPlace | null;
  /** How the file says that its values become metres. */
  readonly toMetres: HeightRule | null;
  readonly overviews: number;
  readonly samples: (number | null)[];
  readonly credits: readonly string[];
  readonly warnings: Warning[];
}

const GREATEST_FLOAT = 3.4028234663852886e38;
const BAND_SAMPLES = 1 << 19;
const MOST_SAMPLES = 100_000 * 100_000;
const MOST_BAND_SAMPLES = 1 << 29;

/** Bands of whole blocks, so that a file of any size is read once and in little memory. */
function* bandsOf(region: Region, { blockRows = 1 }: Raster): Generator<Region> {
  const step = blockRows * Math.ceil(BAND_SAMPLES / region.columns / blockRows);
  if (region.columns * region.rows > MOST_SAMPLES || region.columns * Math.min(step, region.rows) > MOST_BAND_SAMPLES) {
    throw new InputError(
      `its ${region.columns} x ${region.rows} samples are too many to go through; give a crop, a window or an overview`,
    );
  }
  for (let row = region.row, end = row + region.rows; row < end; ) {
    const rows = Math.min(end, (Math.floor(row / step) + 1) * step) - row;
    yield { ...region, row, rows };
    row += rows;
  }
}

/** `points` are [column, row] pairs, counted from the north-west of the part that is read. */
export function inspectGround(options: GroundOptions, points: readonly Point[], host: FormatHost): Promise<Inspection> {
  return withRaster(options.path, options, host, async (raster) => {
    const { region, notes } = await chooseRegion(raster, options);
    const { columns, rows } = region;
    const outside = points.find(([column, row]) => column >= columns || row >= rows);
    if (outside)
      throw new InputError(
        `sample ${outside.join(',')} is outside its ${columns} x ${rows} samples, which count from 0`,
      );
    let totals = totalsOf(new Float32Array(0));
    const samples = points.map((): number | null => null);
    for (const band of bandsOf(region, raster)) {
      const values = markVoids(await raster.read(band), options.nodata);
      const next = totalsOf(values, totals);
      totals = Number.isFinite(next.sum) ? next : totalsOf(markVoids(values, undefined, GREATEST_FLOAT), totals);
      for (const [index, [column, row]] of points.entries()) {
        const value = values[(region.row + row - band.row) * columns + column];
        if (Number.isFinite(value)) samples[index] = value;
      }
    }
    const measured = raster.frame && (await survey(frameOfRegion(raster.frame, region), columns, rows));
    const cellSize = measured?.cellSize ?? null;
    const any = totals.count > 0;
    if (totals.min === -32768) notes.push('it holds -32768 with no nodata tag; a build takes such samples as voids');
    return {
      format: raster.format,
      sampleType: raster.sampleType,
      encoding: raster.encoding ?? null,
      width: columns,
      height: rows,
      min: any ? totals.min : null,
      max: any ? totals.max : null,
      mean: any ? totals.sum / totals.count : null,
      nodataCount: columns * rows - totals.count,
      cellSize,
      size: cellSize && [cellSize[0] * (columns - 1), cellSize[1] * (rows - 1)],
      place: measured?.place ?? null,
      toMetres: raster.heightRule ?? null,
      overviews: raster.overviews?.length ?? 0,
      samples,
      credits: raster.credits ?? [],
      warnings: warningsOf(raster, notes),
    };
  });
}
