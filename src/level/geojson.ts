import { InputError } from '../core/errors.js';
import { withFile } from '../core/files.js';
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
  const written = ['string', 'number'].includes(typeof own('name')) ? String(own('name')) : '';
  const name =
    written
      .replace(/\p{Cc}/gu, ' ')
      .trim()
      .slice(0, 80) || undefined;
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
    const metres = (value: number, axis: number): number =>
      Math.round(1000 * ((size[axis] * (value - bounds[axis])) / (bounds[axis + 2] - bounds[axis]))) / 1000;
    const toWorld = ([x, y]: Point): Point => [metres(x, 0), metres(y, 1)];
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
export function readLines(path: string, files: Files, size: Size, ground: Ground | undefined): Promise<GeoLine[]> {
  return withFile(files, path, async (file) => {
    try {
      if (file.length > MAX_BYTES) throw new InputError(`a file of lines may hold at most ${MAX_BYTES} bytes`);
      const lines = linesIn(parseJson(decodeText(await file.read(0, file.length))), {}, 0);
      if (lines.length === 0) throw new InputError('it holds no LineString or MultiLineString of two points or more');
      const place = await placing(boxOf(lines.flatMap(({ points }) => points)), size, ground);
      return lines.map((line) => ({
        ...line,
        points: line.points.map(place).filter((at) => at.every(Number.isFinite)),
      }));
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${path}: ${error.message}.`, error) : error;
    }
  });
}
