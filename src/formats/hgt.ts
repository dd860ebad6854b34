import { InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { LOCAL, WGS84 } from './crs.js';
import { metresPerDegree } from './geodesy.js';
import { readPackedRows } from './packed-rows.js';
import { baseNameOf } from './paths.js';
import type { GeoTransform, Raster } from './raster.js';
import { markVoids } from './values.js';

const SHAPES = [
  [1201, 1201],
  [3601, 3601],
  [1801, 3601],
  [7201, 7201],
];
const UNNAMED =
  'its name does not give its corner (as N45E006.hgt does), so its true width is unknown; cells are taken as square';
const VOID = -32768;

/** The columns and rows of an SRTM tile of this many bytes. */
export function hgtShapeOf(length: number): number[] | undefined {
  return SHAPES.find(([columns, rows]) => columns * rows * 2 === length);
}

function frameOfName(name: string, stepX: number, stepY: number): GeoTransform | undefined {
  const match = /([ns])(\d\d)_?([ew])(\d{3})/i.exec(baseNameOf(name));
  if (!match) return undefined;
  const south = Number(match[2]) * (/s/i.test(match[1]) ? -1 : 1);
  const west = Number(match[4]) * (/w/i.test(match[3]) ? -1 : 1);
  return south >= -90 && south < 90 && Math.abs(west) <= 180
    ? { west, north: south + 1, stepX, stepY, crs: WGS84 }
    : undefined;
}

export async function readHgt(source: ByteSource): Promise<Raster> {
  const shape = hgtShapeOf(source.length);
  if (!shape) {
    throw new InputError(
      `it is truncated or is no SRTM tile: it holds ${source.length} bytes, and a tile holds 2884802 (1201 x 1201) or 25934402 (3601 x 3601)`,
    );
  }
  const [columns, rows] = shape;
  const frame = frameOfName(source.name, 1 / (columns - 1), 1 / (rows - 1));
  const cell = metresPerDegree(45)[1] / (rows - 1);
  const layout = { offset: 0, columns, sampleType: 'int16', bigEndian: true } as const;
  return {
    format: 'SRTM',
    columns,
    rows,
    sampleType: 'int16',
    frame: frame ?? { west: 0, north: cell * (rows - 1), stepX: cell, stepY: cell, crs: LOCAL },
    notes: frame ? [] : [UNNAMED],
    read: async (region) => markVoids(await readPackedRows(source, layout, region), VOID),
  };
}
