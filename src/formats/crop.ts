import { InputError } from '../core/errors.js';
import type { Box, Point } from '../core/geometry.js';
import { lerp } from '../core/maths.js';
import { boxOfRaster, projectionOf, turnOf } from './geodesy.js';
import type { GroundOptions } from './ground-options.js';
import { type GeoTransform, overlapOf, type Raster, type Region, wholeOf } from './raster.js';

export type CropOptions = Pick<GroundOptions, 'crop' | 'cropUnits' | 'window'>;

// In samples; it keeps a sample that lies on the limit but for rounding.
const ON_LIMIT = 1e-4;
const EDGE_POINTS = 16;

/** The samples whose centres lie in a box. */
function regionIn({ west, north, stepX, stepY }: GeoTransform, box: Box): Region {
  const column = Math.ceil((box[0] - west) / stepX - ON_LIMIT);
  const row = Math.ceil((north - box[3]) / stepY - ON_LIMIT);
  const [right, bottom] = [(box[2] - west) / stepX, (north - box[1]) / stepY].map((at) => Math.floor(at + ON_LIMIT));
  return { column, row, columns: right - column + 1, rows: bottom - row + 1 };
}

/** The least box of the file's coordinates that holds a box of degrees. */
async function boxFromDegrees([west, south, east, north]: Box, frame: GeoTransform, columns: number): Promise<Box> {
  const projection = await projectionOf(frame.crs);
  if (!projection)
    throw new InputError(
      'it cannot be cropped by degrees, as its coordinate system is not known; set crs, or crop by its own coordinates',
    );
  const farEast = east < west ? east + 360 : east;
  const outline: Point[] = [];
  for (let step = 0; step <= EDGE_POINTS; step++) {
    const [x, y] = [lerp(west, farEast, step / EDGE_POINTS), lerp(south, north, step / EDGE_POINTS)];
    outline.push([x, south], [x, north], [west, y], [farEast, y]);
  }
  const [xs, ys] = [0, 1].map((axis) => outline.map((point) => projection.fromDegrees(point)[axis]));
  const turn = turnOf(frame.crs) ?? 0;
  const shift = turn && turn * Math.round((frame.west + (columns * frame.stepX) / 2 - (xs[0] + xs[3]) / 2) / turn);
  return [Math.min(...xs) + shift, Math.min(...ys), Math.max(...xs) + shift, Math.max(...ys)];
}

async function regionOfCrop(raster: Raster, box: Box, units: CropOptions['cropUnits']): Promise<Region> {
  const { frame } = raster;
  if (!frame) throw new InputError('it has no coordinates to crop by; give a window of samples instead');
  const couldBeDegrees = Math.max(Math.abs(box[0]), Math.abs(box[2])) <= 360 && box[1] >= -90 && box[3] <= 90;
  const direct = regionIn(frame, box);
  const fitsMap = (overlapOf(direct, wholeOf(raster))?.columns ?? 0) > 1;
  const seemsDegrees = couldBeDegrees && !fitsMap && frame.crs !== undefined && frame.crs.kind !== 'local';
  const inDegrees = frame.crs?.kind === 'geographic' || (units ? units === 'degrees' : seemsDegrees);
  if (box[1] >= box[3] || (!inDegrees && box[0] >= box[2]))
    throw new InputError(`the crop ${box.join(', ')} is empty; its order is west, south, east, north`);
  return inDegrees ? regionIn(frame, await boxFromDegrees(box, frame, raster.columns)) : direct;
}

/** The part of a raster that the options ask for, and a note if they ask for more than there is. */
export async function chooseRegion(
  raster: Raster,
  { crop, cropUnits, window }: CropOptions,
): Promise<{ region: Region; notes: string[] }> {
  if (crop && window) throw new InputError('give a crop or a window, not both');
  let wanted = wholeOf(raster);
  if (window) wanted = { column: window[0], row: window[1], columns: window[2], rows: window[3] };
  if (crop) wanted = await regionOfCrop(raster, [crop.west, crop.south, crop.east, crop.north], cropUnits);
  const region = overlapOf(wanted, wholeOf(raster));
  const bounds =
    crop &&
    raster.frame &&
    boxOfRaster(raster.frame, raster.columns, raster.rows).map((value) => Number(value.toFixed(5)));
  const extent = bounds
    ? `runs from ${bounds[0]} to ${bounds[2]} west to east and from ${bounds[1]} to ${bounds[3]} south to north`
    : `is ${raster.columns} x ${raster.rows} samples`;
  const what = crop ? 'crop' : 'window';
  if (!region) throw new InputError(`the ${what} holds none of its samples; it ${extent}`);
  const clipped = region.columns < wanted.columns - 2 || region.rows < wanted.rows - 2;
  return { region, notes: clipped ? [`the ${what} reaches past the file, which ${extent}`] : [] };
}
