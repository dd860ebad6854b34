import { damagedFile, InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { affineOver, placed } from './affine.js';
import { cutShort, lettersOf, readExactly, viewOf } from './bytes.js';
import { type Crs, crsOfEpsg, LOCAL, METRES_PER_UNIT, WGS84 } from './crs.js';
import { readPackedRows } from './packed-rows.js';
import { checkDimensions, type Raster, type ReadContext, type Region } from './raster.js';
import type { SampleType } from './samples.js';
import { markVoids } from './values.js';

const HEADER_BYTES = 256;
const VOID = -32768;
const UNITS = [undefined, METRES_PER_UNIT.metres, METRES_PER_UNIT.feet, METRES_PER_UNIT['us-feet']];
const TILE = 64;

async function crsOf(header: DataView, { sidecar }: ReadContext): Promise<Crs | undefined> {
  const external = header.getInt16(60, true) === 1;
  if (external && (await sidecar('.prj'))) return undefined;
  const metresPerUnit = UNITS[header.getInt16(22, true)];
  if (!metresPerUnit) return WGS84;
  // GDAL always defers to a .prj file, and writes the zone with the wrong hemisphere; so then it is not believed.
  const zone = external || metresPerUnit !== 1 ? 0 : header.getInt16(24, true);
  const utm = zone !== 0 && Math.abs(zone) <= 60 ? await crsOfEpsg(zone > 0 ? 32600 + zone : 32700 - zone) : undefined;
  return utm ?? { ...LOCAL, metresPerUnit };
}

/** Columns from the west, each from the south, to rows from the north. */
function turn(stored: Float32Array, { columns, rows }: Region): Float32Array {
  const values = new Float32Array(stored.length);
  for (let first = 0; first < columns; first += TILE) {
    const end = Math.min(columns, first + TILE);
    for (let row = 0; row < rows; row++) {
      for (let column = first; column < end; column++)
        values[row * columns + column] = stored[column * rows + rows - 1 - row];
    }
  }
  return values;
}

/** The Virtual Terrain Project's Binary Terrain (.bt), versions 1.1 to 1.3. */
export async function readBt(source: ByteSource, context: ReadContext): Promise<Raster> {
  const bytes = await readExactly(source, 0, HEADER_BYTES, 'its header');
  const header = viewOf(bytes);
  const version = lettersOf(bytes, 7, 3);
  if (!/^1\.[123]$/.test(version)) throw new InputError('only versions 1.1 to 1.3 of Binary Terrain are supported');
  const [columns, rows, size] = [header.getInt32(10, true), header.getInt32(14, true), header.getInt16(18, true)];
  checkDimensions(columns, rows, Infinity);
  if (size !== 2 && size !== 4) throw damagedFile(`the header is damaged: it gives samples of ${size} bytes`);
  const length = HEADER_BYTES + columns * rows * size;
  if (length > source.length) throw cutShort(`${columns} x ${rows} samples`, length, source.length);
  const sampleType: SampleType = size === 2 ? 'int16' : header.getInt16(20, true) === 1 ? 'float32' : 'int32';
  const [west, east, south, north] = [28, 36, 44, 52].map((at) => header.getFloat64(at, true));
  const scale = (version === '1.3' && header.getFloat32(62, true)) || 1;
  const read = async (region: Region): Promise<Float32Array> => {
    const { row, column } = region;
    const turned = { column: rows - row - region.rows, row: column, columns: region.rows, rows: region.columns };
    const stored = await readPackedRows(source, { offset: HEADER_BYTES, columns: rows, sampleType }, turned);
    return markVoids(turn(stored, region), VOID);
  };
  // Its heights are metres even where its coordinates are feet.
  const heightRule = scale === 1 && header.getInt16(22, true) < 2 ? undefined : { scale, offset: 0 };
  const blockRows = Math.min(rows, 8200);
  const raster = { format: 'Binary Terrain', columns, rows, sampleType, blockRows, heightRule, read };
  return placed(raster, affineOver([west, south, east, north], columns, rows), await crsOf(header, context));
}
