import { InputError } from '../core/errors.js';
import type { Box, Point } from '../core/geometry.js';
import { MOST_FETCH_RESOLUTION } from './choices.js';
import { WGS84 } from './crs.js';
import { MERCATOR_SIDE, mercator, metresPerDegree, wrapLongitude } from './geodesy.js';
import type { GeoTransform } from './raster.js';

/** A piece of the Earth: a centre ([latitude, longitude]) with a size in metres, or a box of degrees. */
export type EarthArea = { readonly centre: Point; readonly size: Point } | { readonly box: Box };

export interface Detail {
  /** Samples on the longer side. */
  readonly resolution?: number;
  readonly zoom?: number;
}

/** A grid in degrees whose cells are square on the ground, and the zoom that feeds it. */
export interface AreaPlan {
  readonly frame: GeoTransform;
  readonly columns: number;
  readonly rows: number;
  readonly zoom: number;
}

const DEFAULT_RESOLUTION = 1025;
const DEEPEST_ZOOM = 15;
const USUAL_TILE = 256;
const POLAR_LIMIT = 85.0511;

function boxOf(area: EarthArea): Box {
  if ('box' in area) {
    const [west, south, east, north] = area.box;
    if (south >= north || west === east)
      throw new InputError(`the box ${area.box.join(',')} is empty; its order is west, south, east, north`);
    if (Math.max(Math.abs(west), Math.abs(east)) > 360)
      throw new InputError(`the box ${area.box.join(',')} is not in degrees`);
    if (west - east > 0 && west - east < 180)
      throw new InputError(
        `the box's west (${west}) is east of its east (${east}); its order is west, south, east, north`,
      );
    return [west, south, east < west ? east + 360 : east, north];
  }
  const [latitude, longitude] = area.centre;
  if (Math.abs(latitude) > 90 || Math.abs(longitude) > 360)
    throw new InputError(`the centre ${area.centre.join(',')} is not on Earth; its order is latitude, longitude`);
  const [halfWidth, halfHeight] = metresPerDegree(latitude).map((metres, axis) => area.size[axis] / metres / 2);
  const middle = wrapLongitude(longitude);
  return [middle - halfWidth, latitude - halfHeight, middle + halfWidth, latitude + halfHeight];
}

export function planArea(area: EarthArea, detail: Detail): AreaPlan {
  const [west, south, east, north] = boxOf(area);
  if (Math.max(north, -south) > POLAR_LIMIT)
    throw new InputError(
      `web tiles end at latitude ${POLAR_LIMIT}, and the area reaches ${(north > -south ? north : south).toFixed(2)}`,
    );
  if (east - west > 360) throw new InputError('the area is wider than the Earth');
  const [perLongitude, perLatitude] = metresPerDegree((north + south) / 2);
  const [width, height] = [(east - west) * perLongitude, (north - south) * perLatitude];
  const longer = Math.max(width, height);
  const pixelsAt = (zoom: number): number => longer / ((360 * perLongitude) / USUAL_TILE / (1 << zoom));
  const wanted = detail.zoom === undefined ? (detail.resolution ?? DEFAULT_RESOLUTION) - 1 : 0;
  let zoom = detail.zoom ?? 0;
  while (zoom < DEEPEST_ZOOM && pixelsAt(zoom) < wanted) zoom++;
  const native = Math.max(2, Math.round(pixelsAt(zoom)) + 1);
  if (native > (detail.resolution ? 2 : 1) * MOST_FETCH_RESOLUTION) {
    throw new InputError(
      `at zoom ${zoom} the area is ${native} pixels across, and the limit is ${MOST_FETCH_RESOLUTION}; choose a lower zoom or a smaller area`,
    );
  }
  const resolution = detail.resolution ?? (detail.zoom === undefined ? Math.min(native, DEFAULT_RESOLUTION) : native);
  const [columns, rows] = [width, height].map(
    (side) => Math.max(1, Math.round(((resolution - 1) * side) / longer)) + 1,
  );
  return {
    frame: { west, north, stepX: (east - west) / (columns - 1), stepY: (north - south) / (rows - 1), crs: WGS84 },
    columns,
    rows,
    zoom,
  };
}

/** A place in tiles from the north-west of the world; x runs on past the antimeridian. */
export function tilePosition(longitude: number, latitude: number, zoom: number): Point {
  const [x, y] = mercator.fromDegrees([longitude, latitude]);
  return [(x / MERCATOR_SIDE + 0.5) * (1 << zoom), (0.5 - y / MERCATOR_SIDE) * (1 << zoom)];
}
