import { InputError } from '../core/errors.js';
import { blaming } from '../core/files.js';
import type { ByteSource, Files, GdalRequest, Host } from '../core/host.js';
import { HEAD_BYTES, openGzip, openZip } from './archive.js';
import { lettersOf, NeedsGdal } from './bytes.js';
import { tilesAmong, withoutOtherLayers } from './downloads.js';
import { besidePath } from './paths.js';
import { type NamedRaster, noting, type Raster, type ReadContext, type ReadOptions, upsideDown } from './raster.js';
import { recognise } from './recognise.js';
import { withSidecars } from './sidecars.js';

export type FormatHost = Pick<Host, 'files' | 'codecs'>;

const SIDECAR_LIMIT = 1 << 20;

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
function unusedOptions({ format, frame, encoding }: Raster, options: ReadOptions, depth: number): string[] {
  if (options.encoding && options.encoding !== 'grey' && !encoding)
    throw new InputError(`${options.encoding} needs 8-bit colour, but this file holds plain values`);
  const causes: [keyof ReadOptions, boolean, string][] = [
    ['raw', !format.startsWith('RAW'), 'it has a header of its own'],
    ['decimal', !/ASCII|XYZ/.test(format), 'it is not text'],
    ['channel', !/PNG|JPEG|TIFF|EXR|picture|GDAL/.test(format), 'it has no colours'],
    ['variable', !format.endsWith('GDAL'), 'it holds one grid'],
    ['member', depth === 0, 'it is no zip or folder'],
    ['crs', !frame, 'it has no coordinates'],
  ];
  return causes.flatMap(([key, unused, cause]) => (options[key] && unused ? [`${key} is ignored, as ${cause}`] : []));
}

async function rastersIn(
  source: ByteSource,
  context: Omit<ReadContext, 'sidecar'> & Pick<GdalRequest, 'files'>,
  depth: number,
): Promise<NamedRaster[]> {
  const { name } = source;
  const head = await source.read(0, HEAD_BYTES);
  const start = lettersOf(head, 0, 4);
  const gzip = start.startsWith('\x1f\x8b\x08');
  if (gzip || start === 'PK\x03\x04' || start === 'PK\x05\x06') {
    if (depth > 0) throw new InputError('archives within archives are not read; unpack the outer one first');
    if (gzip) return rastersIn(await openGzip(source, context.codecs), context, 1);
    const members = new Map((await openZip(source, context.codecs)).map((member) => [member.name, member]));
    const paths = [...members.keys()].sort();
    const inside = {
      open: async (path: string) =>
        members.get(path) ?? Promise.reject(new InputError(`${path}: there is no such file`, { file: path })),
    };
    if (paths.includes(`${name}/xl/workbook.xml`)) throw new InputError('it is an Excel workbook; save it as CSV');
    const rasters: NamedRaster[] = [];
    const { member } = context.options;
    const open = async (path: string): Promise<NamedRaster[]> =>
      rastersIn(await inside.open(path), { ...context, files: inside }, 1);
    for (const path of paths.length === 1 && !member ? paths : tilesAmong(paths, member))
      rasters.push(...(await blaming(path, () => open(path))));
    return withoutOtherLayers(rasters);
  }
  const full = { ...context, sidecar: sidecarsOf(name, context.files) };
  const opened = await recognise(source, head, full)
    .then(async ({ read, note }) => noting(await read(source, full), note))
    .catch(async (error) =>
      error instanceof NeedsGdal
        ? (await import('./through-gdal.js')).readThroughGdal(source, full, error.kind)
        : Promise.reject(error),
    );
  const stored = await levelOf(opened, context.options.overview);
  const raster = await withSidecars(context.options.southFirst ? upsideDown(stored) : stored, name, full);
  const read: Raster['read'] = (region) => blaming(name, () => raster.read(region));
  return [{ ...noting(raster, ...unusedOptions(raster, context.options, depth)), name, read }];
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
    for (const whole of paths) {
      // A zip's member may be named as messages name it, like a file in a folder.
      const [, zip, inner] = /^(.*\.zip)[/\\](.+)$/i.exec(whole) ?? [];
      const [path, member] = zip && !(await files.list(zip)) ? [zip, inner] : [whole, options.member];
      const listed = await files.list(path);
      const found: NamedRaster[] = [];
      for (const file of listed ? await blaming(path, async () => tilesAmong(listed, member)) : [path]) {
        const source = await files.open(file);
        sources.push(source);
        const context = { options: { ...options, member: listed ? undefined : member }, codecs, files };
        found.push(...(await blaming(file, () => rastersIn(source, context, 0))));
      }
      tiles.push(...withoutOtherLayers(found));
    }
    const raster =
      tiles.length === 1 ? tiles[0] : await blaming(name, async () => (await import('./mosaic.js')).joinTiles(tiles));
    return await blaming(name, () => work({ ...raster, name }));
  } finally {
    await Promise.all(sources.map((source) => source.close()));
  }
}
