import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { didYouMean, InputError } from '../../core/errors.js';
import type { ByteSource, GdalDataset, GdalRequest } from '../../core/host.js';
import { cutShort, lettersOf } from '../../formats/bytes.js';
import { localPathOf } from './local-files.js';
import { runGdal } from './run.js';

type Metadata = Partial<Record<string, Record<string, string>>>;

/** The parts of what `gdalinfo -json` prints that are used. */
interface Info {
  readonly size: [number, number];
  readonly coordinateSystem?: { readonly wkt: string };
  readonly metadata?: Metadata;
  readonly bands: { readonly type: string; readonly overviews?: unknown[]; readonly metadata?: Metadata }[];
}

const HEIGHT_NAMES = /^(z|elev|elevation|height|altitude|dem|topo|topography|depth|bathy|bathymetry|band1)$/i;
const MOST_CHANNELS = 4;

/** Of the grids in a file, the one asked for or else the one of heights, as GDAL names it. */
function chooseGrid({ metadata }: Info, asked: string | undefined): string {
  const entries = Object.entries(metadata?.SUBDATASETS ?? {}).filter(([key]) => key.endsWith('_NAME'));
  const grids = new Map(entries.map(([, grid]) => [grid.replace(/.*[:/]/s, ''), grid]));
  const names = [...grids.keys()];
  if (names.length === 0) throw new InputError('it holds no grid');
  const fitting = names.filter((name) =>
    asked ? name.toLowerCase() === asked.toLowerCase() : HEIGHT_NAMES.test(name),
  );
  if (fitting.length === 1) return grids.get(fitting[0]) as string;
  throw new InputError(
    `it holds the grids ${names.join(', ')}. Set variable (--variable) to the one of heights.${asked ? didYouMean(asked, names) : ''}`,
  );
}

/** The library behind GDAL gives zeros for the missing end of a classic NetCDF file. */
async function checkLength(source: ByteSource, { size, bands }: Info): Promise<void> {
  const needed = (size[0] * size[1] * bands.length * Number(/\d+/.exec(bands[0].type) ?? 8)) / 8;
  if (needed > source.length && lettersOf(await source.read(0, 3)) === 'CDF')
    throw cutShort('its samples', needed, source.length);
}

/** Only the parts that are asked for are converted, so a crop of a vast file is quick. */
export async function openWithGdal(
  source: ByteSource,
  { kind, files, variable, overview }: GdalRequest,
): Promise<GdalDataset> {
  const onDisk = async <Result>(work: (path: string, scratch: string) => Promise<Result>): Promise<Result> => {
    const scratch = await mkdtemp(join(tmpdir(), 'verdure-gdal-'));
    try {
      return await work(await localPathOf(source, files, scratch), scratch);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  };
  const level = overview ? ['-oo', `OVERVIEW_LEVEL=${overview - 1}`] : [];
  const describe = async (name: string): Promise<Info> =>
    JSON.parse(await runGdal('gdalinfo', ['-json', '-noct', '-norat', '-mdd', 'EXIF', ...level, name], kind));
  const { info, nameAt, isOneOfSeveral } = await onDisk(async (first) => {
    const whole = await describe(first);
    const grid = whole.bands.length > 0 ? first : chooseGrid(whole, variable);
    const nameAt = (path: string): string => grid.replace(first, () => path);
    return { info: grid === first ? whole : await describe(grid), nameAt, isOneOfSeveral: grid !== first };
  });
  await checkLength(source, info);
  const { size, bands, metadata, coordinateSystem } = info;
  const { positive = '', standard_name: meaning = '', NETCDF_VARNAME: own } = bands[0].metadata?.[''] ?? {};
  const isInDegrees = !coordinateSystem?.wkt && Object.values(metadata?.[''] ?? {}).includes('degrees_east');
  const flags = [
    ...level,
    ...(isInDegrees ? ['-a_srs', 'EPSG:4326'] : []),
    ...(bands.length > MOST_CHANNELS ? ['-b', '1'] : []),
  ];
  return {
    columns: size[0],
    rows: size[1],
    overviews: bands[0].overviews?.length ?? 0,
    depths: positive.toLowerCase() === 'down' || meaning.startsWith('sea_floor_depth'),
    taken: metadata?.EXIF?.EXIF_DateTimeOriginal,
    notes: [
      ...(bands.length > MOST_CHANNELS ? [`it has ${bands.length} bands; the first is read`] : []),
      ...(variable && !isOneOfSeveral && variable !== own ? ['variable is ignored, as it holds one grid'] : []),
    ],
    cut: ({ column, row, columns, rows }) =>
      onDisk(async (path, scratch) => {
        const [part, window] = [join(scratch, 'part.tif'), [column, row, columns, rows].map(String)];
        await runGdal(
          'gdal_translate',
          ['-q', '-of', 'GTiff', ...flags, '-srcwin', ...window, nameAt(path), part],
          kind,
        );
        return readFile(part);
      }),
  };
}
