import { InputError } from '../core/errors.js';
import { type Box, boxOf, type Point, shared } from '../core/geometry.js';
import type { Files } from '../core/host.js';
import { decodeText, parseJson } from '../core/text.js';
import type { Size } from '../core/window.js';
import { boxOfRaster, projectionOf } from '../formats/geodesy.js';
import type { Ground } from '../formats/ground.js';

export interface GeoLine {
  readonly points: Point[];
  readonly name?: string;
  /** NaN where the feature gives one that is no number. */
  readonly width?: number;
  readonly grade?: number;
}

const MAX_BYTES = 32_000_000;
const MAX_DEPTH = 8;

type Node = Record<string, unknown>;

/** Map data often holds numbers as text, such as "4,5 m". */
function numberIn(value: unknown): number | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  const number =
    typeof value === 'string' ? Number(/^\s*(\d+(?:[.,]\d+)?)\s*[m%]?\s*$/.exec(value)?.[1].replace(',', '.')) : value;
  return typeof number === 'number' && number > 0 && number < Infinity ? number : Number.NaN;
}

function coordinateIn(value: unknown): unknown {
  return typeof value === 'string' && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(value.trim()) ? Number(value) : value;
}

function pointsIn(coordinates: unknown, label: string): Point[] {
  const isPoint = (point: unknown): boolean =>
    Array.isArray(point) && [point[0], point[1]].map(coordinateIn).every(Number.isFinite);
  if (!Array.isArray(coordinates) || !coordinates.every(isPoint))
    throw new InputError(`the coordinates of ${label} must be a list of [x, y] numbers`);
  return coordinates.map(([x, y]) => [Number(x), Number(y)]);
}

function linesIn(value: unknown, properties: Node, depth: number): GeoLine[] {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  const node = value as Node;
  const inner = Array.isArray(value) ? value : (node.features ?? node.geometries);
  if (Array.isArray(inner)) return inner.flatMap((item) => linesIn(item, properties, depth + 1));
  if (node.geometry) return linesIn(node.geometry, (node.properties ?? {}) as Node, depth + 1);
  const own = (key: string): unknown => Object.entries(properties).find(([given]) => given.toLowerCase() === key)?.[1];
  const name = ['string', 'number'].includes(typeof own('name'))
    ? String(own('name'))
        .replace(/\p{Cc}/gu, ' ')
        .trim()
        .slice(0, 80) || undefined
    : undefined;
  const type = String(node.type).toLowerCase();
  const lines = type === 'linestring' ? [node.coordinates] : type === 'multilinestring' ? node.coordinates : [];
  return (Array.isArray(lines) ? lines : [lines])
    .map((line) => pointsIn(line, name ? `"${name}"` : 'a line'))
    .filter((points) => points.length > 1)
    .map((points) => ({ points, name, width: numberIn(own('width')), grade: numberIn(own('grade')) }));
}

/** How to reach the world's metres from degrees or the base file's own coordinates, if the lines are in either. */
async function placing(box: Box, size: Size, ground: Ground | undefined): Promise<(point: Point) => Point> {
  const mayBeDegrees = Math.max(-box[0], box[2]) <= 360 && Math.max(-box[1], box[3]) <= 90;
  const bounds = ground?.frame && boxOfRaster(ground.frame, ground.grid.columns, ground.grid.rows);
  if (bounds) {
    // Whole millimetres hide the last bits of the projection library, which differ between runtimes.
    const toWorld = (point: Point): Point => {
      const [x, y] = [0, 1].map(
        (axis) => (size[axis] * (point[axis] - bounds[axis])) / (bounds[axis + 2] - bounds[axis]),
      );
      return [Math.round(1000 * x) / 1000, Math.round(1000 * y) / 1000];
    };
    const projection = mayBeDegrees ? await projectionOf(ground.frame?.crs) : undefined;
    if (projection) return (point) => toWorld(projection.fromDegrees(point));
    if (shared(box, bounds)) return toWorld;
  }
  if (mayBeDegrees && Math.max(box[2] - box[0], box[3] - box[1]) < Math.min(5, size[0] / 50))
    throw new InputError(
      'its coordinates look like longitudes and latitudes, but the base is not an elevation file with a place on Earth; give them in metres from the south-west corner',
    );
  return (point) => point;
}

/** The lines of a GeoJSON file, in the world's metres. */
export async function readLines(
  path: string,
  files: Files,
  size: Size,
  ground: Ground | undefined,
): Promise<GeoLine[]> {
  const file = await files.open(path);
  try {
    if (file.length > MAX_BYTES) throw new InputError(`a file of lines may hold at most ${MAX_BYTES} bytes`);
    const text = decodeText(await file.read(0, file.length));
    const lines = linesIn(parseJson(text), {}, 0);
    if (lines.length === 0) throw new InputError('it holds no LineString or MultiLineString of two points or more');
    const place = await placing(boxOf(lines.flatMap(({ points }) => points)), size, ground);
    return lines.map((line) => ({
      ...line,
      points: line.points.map(place).filter((point) => point.every(Number.isFinite)),
    }));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}.`, error) : error;
  } finally {
    await file.close();
  }
}
