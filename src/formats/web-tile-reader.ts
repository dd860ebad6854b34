import { InputError } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import type { Codecs } from '../core/host.js';
import { lettersOf, memorySource } from './bytes.js';
import { rasterOfPixels } from './picture.js';
import { type DecodedPng, decodePng } from './png.js';
import { type Raster, wholeOf } from './raster.js';
import { readTiff } from './tiff.js';

export type TileEncoding = NonNullable<Raster['encoding']>;

// The ground of the Earth, with room to spare. Black pixels and the known faulty ones of public sets lie outside it.
const LOWEST = -11_500;
const HIGHEST = 9_500;
const TERRAIN_RGB_BLACK = -10_000;
const GREATEST_TILE = 2048;

/** Land and sea have a red of 0 to 2 in Terrain-RGB, and of 85 to 162 in Terrarium. */
function encodingOf({ samples, channels }: DecodedPng): TileEncoding {
  let balance = 0;
  for (let at = 0; at < samples.length; at += channels)
    balance += samples[at] > 2 ? 1 : samples[at] + samples[at + 1] > 0 ? -1 : 0;
  return balance > 0 ? 'terrarium' : 'terrain-rgb';
}

async function rasterOf(
  bytes: Uint8Array,
  encoding: TileEncoding | undefined,
  codecs: Codecs,
): Promise<Raster | undefined> {
  const start = lettersOf(bytes, 0, 4);
  if (/^(II|MM)/.test(start))
    return readTiff(memorySource('tile', bytes), { options: { encoding }, codecs, sidecar: async () => undefined });
  if (start !== '\x89PNG')
    throw new InputError(
      `it is not a PNG or GeoTIFF tile${start === 'RIFF' ? ' but WebP; ask the server for PNG' : ''}`,
    );
  const png = decodePng(bytes, codecs);
  const colours = png.channels < 3 ? 1 : 3;
  if (png.samples.every((value, at) => value === 0 || at % png.channels === colours)) return undefined;
  return rasterOfPixels('PNG', png, { encoding: encoding ?? encodingOf(png) });
}

/** A tile's heights, with NaN for impossible ones; undefined if it is all black. */
export async function decodeWebTile(
  bytes: Uint8Array,
  encoding: TileEncoding | undefined,
  codecs: Codecs,
): Promise<Grid | undefined> {
  const raster = await rasterOf(bytes, encoding, codecs);
  if (!raster) return undefined;
  const { columns, rows } = raster;
  if (columns !== rows || columns > GREATEST_TILE)
    throw new InputError(
      `it is ${columns} x ${rows} pixels, but tiles must be square and at most ${GREATEST_TILE} a side`,
    );
  const data = await raster.read(wholeOf(raster));
  const black = raster.encoding === 'terrain-rgb' ? TERRAIN_RGB_BLACK : LOWEST;
  for (let i = 0; i < data.length; i++) if (!(data[i] > black && data[i] < HIGHEST)) data[i] = Number.NaN;
  if (encoding && data.every(Number.isNaN))
    throw new InputError(`read as ${encoding}, none of its heights is possible; the encoding is wrong`);
  return { columns, rows, data };
}
