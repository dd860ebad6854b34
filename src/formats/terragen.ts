import { damagedFile, InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { cutShort, lettersOf, readExactly, viewOf } from './bytes.js';
import { LOCAL } from './crs.js';
import { readPackedRows } from './packed-rows.js';
import { checkDimensions, type Raster, type Region, upsideDown } from './raster.js';
import { rescale } from './values.js';

/** The bytes after each chunk's name. */
const CHUNKS: Readonly<Record<string, number>> = { SIZE: 4, XPTS: 4, YPTS: 4, SCAL: 12, CRAD: 4, CRVM: 4, ALTW: 4 };
const DEFAULT_SCALE = 30;

/** A Terragen terrain (.ter): a few chunks, then 16-bit heights with the southern row first. */
export async function readTerragen(source: ByteSource): Promise<Raster> {
  const chunks = new Map<string, DataView>();
  let offset = 16;
  while (!chunks.has('ALTW')) {
    const name = lettersOf(await readExactly(source, offset, 4, 'its header'));
    if (!Object.hasOwn(CHUNKS, name) || chunks.has(name))
      throw damagedFile(`the Terragen header is damaged at byte ${offset}`);
    chunks.set(name, viewOf(await readExactly(source, offset + 4, CHUNKS[name], 'its header')));
    offset += 4 + CHUNKS[name];
  }
  const side = (chunks.get('SIZE')?.getUint16(0, true) ?? -1) + 1;
  const [columns, rows] = ['XPTS', 'YPTS'].map((name) => chunks.get(name)?.getUint16(0, true) ?? side);
  checkDimensions(columns, rows, Infinity);
  if (offset + columns * rows * 2 > source.length)
    throw cutShort(`${columns} x ${rows} samples`, offset + columns * rows * 2, source.length);
  const [stepX, stepY, metres] = [0, 4, 8].map((at) => chunks.get('SCAL')?.getFloat32(at, true) ?? DEFAULT_SCALE);
  if (![stepX, stepY, metres].every((scale) => scale > 0 && scale < Infinity))
    throw new InputError(`its scale is impossible: ${stepX}, ${stepY}, ${metres}`);
  const [heightScale, base] = [0, 2].map((at) => (chunks.get('ALTW') as DataView).getInt16(at, true));
  return upsideDown({
    format: 'Terragen',
    columns,
    rows,
    sampleType: 'int16',
    frame: { west: 0, north: (rows - 1) * stepY, stepX, stepY, crs: LOCAL },
    async read(region: Region): Promise<Float32Array> {
      const values = await readPackedRows(source, { offset, columns, sampleType: 'int16' }, region);
      return rescale(values, (heightScale / 65536) * metres, base * metres);
    },
  });
}
