import type { Box, Point } from '../core/geometry.js';
import { atan, cos, exp, hypot, log, RADIANS_PER_DEGREE, sin, TAU, tan } from '../core/maths.js';
import type { Crs } from './crs.js';
import type { GeoTransform, Region } from './raster.js';

/** Between a coordinate system and [longitude, latitude]. A point that cannot be converted gives NaN. */
export interface Projection {
  toDegrees(point: Point): Point;
  fromDegrees(point: Point): Point;
}

/** Where ground lies on Earth. */
export interface EarthPlace {
  /** Of the centre, in degrees; absent if the coordinate system cannot be converted. */
  readonly latitude?: number;
  readonly longitude?: number;
  readonly crs: string;
  /** The centres of the outer samples, in the coordinate system's own units. */
  readonly bounds: Box;
}

export const EQUATORIAL_RADIUS = 6378137;
const ECCENTRICITY_SQUARED = 0.00669437999014;
// National grids and UTM stay well within this, and their users expect a 50 m cell to be 50 m.
const TOLERATED_DISTORTION = 0.008;
const POLAR_LATITUDE = 89.9;

/** The side of Web Mercator's square world. */
export const MERCATOR_SIDE: number = TAU * EQUATORIAL_RADIUS;

export const mercator: Projection = {
  toDegrees: ([x, y]) => [
    x / EQUATORIAL_RADIUS / RADIANS_PER_DEGREE,
    (2 * atan(exp(y / EQUATORIAL_RADIUS))) / RADIANS_PER_DEGREE - 90,
  ],
  fromDegrees: ([longitude, latitude]) => [
    longitude * RADIANS_PER_DEGREE * EQUATORIAL_RADIUS,
    log(tan((45 + latitude / 2) * RADIANS_PER_DEGREE)) * EQUATORIAL_RADIUS,
  ],
};

/** The length of a degree eastwards and northwards, on WGS 84 or on a sphere of `radius`. */
export function metresPerDegree(latitude: number, radius?: number): Point {
  const angle = latitude * RADIANS_PER_DEGREE;
  if (radius) return [radius * RADIANS_PER_DEGREE * cos(angle), radius * RADIANS_PER_DEGREE];
  const squash = 1 - ECCENTRICITY_SQUARED * sin(angle) * sin(angle);
  const across = (EQUATORIAL_RADIUS * RADIANS_PER_DEGREE) / Math.sqrt(squash);
  return [across * cos(angle), (across * (1 - ECCENTRICITY_SQUARED)) / squash];
}

/** Once round the globe, in a system whose x does that. */
export function turnOf(crs: Crs | undefined): number | undefined {
  return crs?.kind === 'geographic' ? 360 : crs?.kind === 'web-mercator' ? MERCATOR_SIDE : undefined;
}

/** The frame of tile x, y (from the north-west) in Web Mercator metres. */
export function frameOfWebTile(zoom: number, x: number, y: number, pixels: number): GeoTransform {
  const step = MERCATOR_SIDE / (1 << zoom) / pixels;
  const [west, north] = [(x * pixels + 0.5) * step - MERCATOR_SIDE / 2, MERCATOR_SIDE / 2 - (y * pixels + 0.5) * step];
  return { west, north, stepX: step, stepY: step };
}

export function wrapLongitude(longitude: number): number {
  return longitude - 360 * Math.round(longitude / 360);
}

/** In some of Esri's projections, proj4 overlooks the parallel of true scale unless it has another name. */
function withTrueScale(definition: string): string {
  const parallel = /"Standard_Parallel_1",\s*([-\d.]+)/i;
  if (/"(Mercator|Equidistant_Cylindrical)"/.test(definition)) {
    return definition.replace(parallel, (_, degrees) => `"lat_ts",${degrees * RADIANS_PER_DEGREE}`);
  }
  if (!/"Stereographic_(North|South)_Pole"/.test(definition)) return definition;
  return definition
    .replace(/Stereographic_\w+_Pole/, 'Polar_Stereographic')
    .replace(parallel, '"latitude_of_origin",$1');
}

export async function projectionOf(crs: Crs | undefined): Promise<Projection | undefined> {
  if (crs?.kind === 'geographic') return { toDegrees: (point) => point, fromDegrees: (point) => point };
  if (crs?.kind === 'web-mercator') return mercator;
  if (crs?.kind !== 'projected' || !crs.definition || crs.radius) return undefined;
  const { default: proj4 } = await import('proj4');
  const attempt = (convert: (point: number[]) => number[], point: Point): Point => {
    try {
      const [x, y] = convert([...point]);
      return [x, y];
    } catch {
      return [Number.NaN, Number.NaN];
    }
  };
  try {
    const { forward, inverse } = proj4(withTrueScale(crs.definition));
    return { toDegrees: (point) => attempt(inverse, point), fromDegrees: (point) => attempt(forward, point) };
  } catch {
    return undefined;
  }
}

export function frameOfRegion(frame: GeoTransform, region: Region): GeoTransform {
  return { ...frame, west: frame.west + region.column * frame.stepX, north: frame.north - region.row * frame.stepY };
}

export function boxOfRaster({ west, north, stepX, stepY }: GeoTransform, columns: number, rows: number): Box {
  return [west, north - (rows - 1) * stepY, west + (columns - 1) * stepX, north];
}

function rounded(value: number, parts: number): number {
  return Math.round(value * parts) / parts;
}

/** Metres of ground for each unit of x and of y. */
function groundPerUnit(crs: Crs | undefined, projection: Projection | undefined, [x, y]: Point): Point {
  const nominal = crs?.metresPerUnit ?? 1;
  if (!projection) return [nominal, nominal];
  const [longitude, latitude] = projection.toDegrees([x, y]);
  const [east, north] = metresPerDegree(latitude, crs?.radius);
  if (crs?.kind === 'geographic') return [east, north];
  // Beside a pole, the meridians meet as the spokes of a wheel.
  const distanceTo = (next: Point): number => {
    const turn = wrapLongitude(next[0] - longitude);
    if (Math.abs(latitude) < POLAR_LATITUDE) return hypot(turn * east, (next[1] - latitude) * north);
    const [from, to] = [latitude, next[1]].map((degrees) => (90 - Math.abs(degrees)) * north);
    return hypot(to * cos(turn * RADIANS_PER_DEGREE) - from, to * sin(turn * RADIANS_PER_DEGREE));
  };
  const scales = [projection.toDegrees([x + 10, y]), projection.toDegrees([x, y + 10])].map(
    (next) => distanceTo(next) / 10 / nominal,
  );
  if (!scales.every(Number.isFinite) || !scales.some((scale) => Math.abs(scale - 1) > TOLERATED_DISTORTION))
    return [nominal, nominal];
  // Rounding hides the last bits of the projection library, which differ between runtimes.
  return [rounded(scales[0], 1e5) * nominal, rounded(scales[1], 1e5) * nominal];
}

/** The true size of a cell at the centre, in metres, and the place on Earth. */
export async function survey(
  frame: GeoTransform,
  columns: number,
  rows: number,
): Promise<{ cellSize: Point; place?: EarthPlace }> {
  const { crs } = frame;
  const bounds = boxOfRaster(frame, columns, rows);
  const centre: Point = [(bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2];
  const projection = await projectionOf(crs);
  const [east, north] = groundPerUnit(crs, projection, centre);
  const cellSize: Point = [frame.stepX * east, frame.stepY * north];
  if (!crs || crs.kind === 'local' || crs.radius) return { cellSize };
  const [longitude, latitude] = projection?.toDegrees(centre) ?? [Number.NaN, Number.NaN];
  const found = Math.abs(latitude) <= 90 && Number.isFinite(longitude);
  const degrees = found ? { latitude: rounded(latitude, 1e5), longitude: rounded(wrapLongitude(longitude), 1e5) } : {};
  return { cellSize, place: { ...degrees, crs: crs.name, bounds } };
}
