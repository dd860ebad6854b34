import type { Grid } from '../core/grid.js';
import { utf8 } from './bytes.js';
import type { GeoTransform } from './raster.js';

const NODATA = -99999;
const LONGEST_VALUE = 24;
const PART_BYTES = 1 << 20;
const [LINE_FEED, SPACE, MINUS, POINT, ZERO] = [10, 32, 45, 46, 48];

/** Writes the fewest decimals that read back as the same float32, and gives the next free place. */
function writeValue(bytes: Uint8Array, start: number, value: number): number {
  const size = Math.abs(value);
  let places = 0;
  let scale = 1;
  for (; places < 12 && Math.fround(Math.round(size * scale) / scale) !== size; places++) scale *= 10;
  let digits = Math.round(size * scale);
  if (places === 12 || digits > 0x7fffffff) {
    const text = utf8(value.toExponential(8));
    bytes.set(text, start);
    return start + text.length;
  }
  let end = start + (value < 0 ? 1 : 0) + (places > 0 ? places + 2 : 1);
  for (let limit = scale * 10; limit <= digits; limit *= 10) end++;
  bytes[start] = MINUS;
  for (let at = end - 1, first = start + (value < 0 ? 1 : 0); at >= first; at--) {
    if (places > 0 && at === end - 1 - places) bytes[at--] = POINT;
    bytes[at] = ZERO + (digits % 10);
    digits = (digits / 10) | 0;
  }
  return end;
}

/** An Esri ASCII grid, in parts. Oblong cells take GDAL's `dx` and `dy`, as the format itself has only square ones. */
export function encodeAsciiGrid(
  { columns, rows, data }: Grid,
  { west, north, stepX, stepY }: GeoTransform,
): Uint8Array[] {
  const square = Math.abs(stepX / stepY - 1) < 1e-9;
  const cell = square ? { cellsize: stepX } : { dx: stepX, dy: stepY };
  const header = {
    ncols: columns,
    nrows: rows,
    xllcorner: west - stepX / 2,
    yllcorner: north - (rows - 0.5) * stepY,
    ...cell,
    NODATA_value: NODATA,
  };
  const parts = Object.entries(header).map(([key, value]) => utf8(`${key.padEnd(13)}${value}\n`));
  const bytes = new Uint8Array(PART_BYTES + LONGEST_VALUE);
  let length = 0;
  for (let i = 0; i < data.length; i++) {
    length = writeValue(bytes, length, Number.isNaN(data[i]) ? NODATA : data[i]);
    bytes[length++] = (i + 1) % columns === 0 ? LINE_FEED : SPACE;
    if (length < PART_BYTES && i < data.length - 1) continue;
    parts.push(bytes.slice(0, length));
    length = 0;
  }
  return parts;
}
