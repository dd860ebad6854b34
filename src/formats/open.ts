import { InputError } from '../core/errors.js';
import { blaming } from '../core/files.js';
import type { ByteSource, Files, Host } from '../core/host.js';
import { HEAD_BYTES, openGzip, openZip } from './archive.js';
import { lettersOf } from './bytes.js';
import { baseNameOf, besidePath, extensionOf } from './paths.js';
import { type Raster, type ReadContext, type ReadOptions, upsideDown } from './raster.js';
import { hasGroundName, recognise } from './recognise.js';
import { withSidecars } from './sidecars.js';

export type FormatHost = Pick<Host, 'files' | 'codecs'>;

export interface NamedRaster extends Raster {
  readonly name: string;
}

const SIDECAR_LIMIT = 1 << 20;
const MOST_TILES = 4096;
const NOTES = ['.txt', '.csv', '.tsv', '.bin'];
/** Hidden files, and the quality layers that ASTER, ALOS and Copernicus ship beside their heights. */
const NOT_HEIGHTS = /^\.|_(num|msk|stk|hem|edm|flm|wbm)\.tif$/i;
const PICTURES = ['.png', '.jpg', '.jpeg'];

/** The tiles among a folder's files. Downloads come with notes and previews, which count only if there is nothing else. */
export function tilesAmong(paths: readonly string[]): string[] {
  let tiles = paths.filter((path) => hasGroundName(path) && !NOT_HEIGHTS.test(baseNameOf(path)));
  for (const lesser of [NOTES, PICTURES]) {
    const others = tiles.filter((path) => !lesser.includes(extensionOf(path)));
    if (others.length > 0) tiles = others;
  }
  if (tiles.length === 0) throw new InputError('it holds no elevation file or heightmap');
  if (tiles.length > MOST_TILES) throw new InputError(`it holds ${tiles.length} tiles, and the limit is ${MOST_TILES}`);
  return tiles;
}

function sidecarsOf(path: string, files: Pick<Files, 'open'>): ReadContext['sidecar'] {
  const shouting = /\.[A-Z\d]+$/.test(path);
  return async (...endings) => {
    for (const ending of endings.flatMap((ending) => (shouting ? [ending, ending.toUpperCase()] : [ending]))) {
      const source = await files.open(besidePath(path, ending)).catch(() => undefined);
      try {
        if (source && source.length <= SIDECAR_LIMIT) return await source.read(0, source.length);
      } finally {
        await source?.close();
      }
    }
    return undefined;
  };
}

async function levelOf(raster: Raster, overview: number = 0): Promise<Raster> {
  if (overview === 0) return raster;
  const open = raster.overviews?.[overview - 1];
  if (!open)
    throw new InputError(`overview ${overview} was asked for, but the file has ${raster.overviews?.length ?? 0}`);
  return open();
}

/** Notes on the options that mean nothing for a raster. An encoding that it cannot have is refused. */
function unusedOptions({ format, frame, encoding }: Raster, options: ReadOptions): string[] {
  if (options.encoding && options.encoding !== 'grey' && !encoding)
    throw new InputError(`${options.encoding} needs 8-bit colour, but this file holds plain values`);
  const causes: [keyof ReadOptions, boolean, string][] = [
    ['raw', format !== 'RAW', 'it has a header of its own'],
    ['decimal', !/ASCII|XYZ/.test(format), 'it is not text'],
    ['channel', !/PNG|JPEG|TIFF|EXR/.test(format), 'it has no colours'],
    ['crs', !frame, 'it has no coordinates'],
  ];
  return causes.flatMap(([key, unused, cause]) => (options[key] && unused ? [`${key} is ignored, as ${cause}`] : []));
}

async function rastersIn(
  source: ByteSource,
  files: Pick<Files, 'open'>,
  context: Omit<ReadContext, 'sidecar'>,
  depth: number,
): Promise<NamedRaster[]> {
  const { name } = source;
  const head = await source.read(0, HEAD_BYTES);
  const start = lettersOf(head, 0, 4);
  const gzip = start.startsWith('\x1f\x8b\x08');
  if (gzip || start === 'PK\x03\x04' || start === 'PK\x05\x06') {
    if (depth > 0) throw new InputError('archives within archives are not read; unpack the outer one first');
    if (gzip) return rastersIn(await openGzip(source, context.codecs), files, context, 1);
    const members = new Map((await openZip(source, context.codecs)).map((member) => [member.name, member]));
    if (members.has(`${name}/xl/workbook.xml`)) throw new InputError('it is an Excel workbook; save it as CSV');
    const inside = {
      open: async (path: string) =>
        members.get(path) ?? Promise.reject(new InputError(`${path}: there is no such file`)),
    };
    const rasters: NamedRaster[] = [];
    for (const path of members.size === 1 ? members.keys() : tilesAmong([...members.keys()].sort())) {
      rasters.push(...(await blaming(path, async () => rastersIn(await inside.open(path), inside, context, 1))));
    }
    return rasters;
  }
  const full = { ...context, sidecar: sidecarsOf(name, files) };
  const { read, note } = await recognise(source, head, full);
  const stored = await levelOf(await read(source, full), context.options.overview);
  const raster = await withSidecars(context.options.southFirst ? upsideDown(stored) : stored, name, full);
  return [
    {
      ...raster,
      name,
      notes: [...(note ? [note] : []), ...(raster.notes ?? []), ...unusedOptions(raster, context.options)],
      read: (region) => blaming(name, () => raster.read(region)),
    },
  ];
}

/** Opens files, folders and archives as one raster, for as long as `work` runs. */
export async function withRaster<Result>(
  given: string | readonly string[],
  options: ReadOptions,
  { files, codecs }: FormatHost,
  work: (raster: NamedRaster) => Promise<Result>,
): Promise<Result> {
  const paths = [given].flat();
  const name = paths.length === 1 ? paths[0] : `${paths[0]} and ${paths.length - 1} more`;
  const sources: ByteSource[] = [];
  try {
    const tiles: NamedRaster[] = [];
    for (const path of paths) {
      const listed = await files.list(path);
      for (const file of listed ? await blaming(path, async () => tilesAmong(listed)) : [path]) {
        const source = await files.open(file);
        sources.push(source);
        tiles.push(...(await blaming(file, () => rastersIn(source, files, { options, codecs }, 0))));
      }
    }
    const raster =
      tiles.length === 1 ? tiles[0] : await blaming(name, async () => (await import('./mosaic.js')).joinTiles(tiles));
    return await blaming(name, () => work({ ...raster, name }));
  } finally {
    await Promise.all(sources.map((source) => source.close()));
  }
}
