import { InputError } from '../core/errors.js';
import { hypot } from '../core/maths.js';
import type { Crs } from './crs.js';
import { mirrored, noting, type Raster, upsideDown } from './raster.js';

/** GDAL's geotransform: x = a + b * column + c * row and y = d + e * column + f * row, from the outer corner. */
export type Affine = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

/** Of a raster whose cells fill a box. */
export function affineOver([west, south, east, north]: readonly number[], columns: number, rows: number): Affine {
  return [west, (east - west) / columns, 0, north, 0, (south - north) / rows];
}

/** Gives a raster its frame, turning it so that row 0 is north and column 0 is west. */
export function placed(raster: Raster, [a, b, c, d, e, f]: Affine, crs?: Crs): Raster {
  const { columns, rows } = raster;
  const rotated = Math.abs(c) + Math.abs(e) > 1e-9 * (Math.abs(b) + Math.abs(f));
  const [stepX, stepY] = rotated ? [hypot(b, e), hypot(c, f)] : [Math.abs(b), Math.abs(f)];
  if (!(stepX > 0 && stepY > 0 && Number.isFinite(a + d + stepX + stepY))) {
    throw new InputError(`its georeferencing is impossible: origin ${a}, ${d} and cell size ${b} x ${-f}`);
  }
  if (rotated) {
    const west = a + (b * columns + c * rows - stepX * (columns - 1)) / 2;
    const north = d + (e * columns + f * rows + stepY * (rows - 1)) / 2;
    const noted = noting(raster, 'its grid is rotated against its coordinates; the top row is taken as north');
    return { ...(b * f > c * e ? upsideDown(noted) : noted), frame: { west, north, stepX, stepY, crs } };
  }
  const west = a + b * (b > 0 ? 0.5 : columns - 0.5);
  const north = d + f * (f < 0 ? 0.5 : rows - 0.5);
  const upright = f < 0 ? raster : upsideDown(raster);
  return { ...(b > 0 ? upright : mirrored(upright)), frame: { west, north, stepX, stepY, crs } };
}
