import { InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { SAVE_AS_TEXT } from '../core/text.js';
import { lettersOf, NeedsGdal } from './bytes.js';
import { hgtShapeOf, readHgt } from './hgt.js';
import { extensionOf } from './paths.js';
import type { RasterReader, ReadContext } from './raster.js';

interface Format {
  readonly name: string;
  readonly extensions: readonly string[];
  /** What its files begin with. */
  readonly signatures: readonly string[];
  /** Readers are loaded on first use, so that a command starts quickly. */
  load(): Promise<RasterReader>;
}

function format(name: string, extensions: string, load: Format['load'], ...signatures: string[]): Format {
  return { name, extensions: extensions.split(' '), signatures, load };
}

const HGT = format('SRTM tile', '.hgt', async () => readHgt);
const RAW_EXTENSIONS = '.raw .r8 .r16 .r32 .f32 .bin .bil .bsq .bip .flt';
const RAW = format('RAW heightmap', RAW_EXTENSIONS, async () => (await import('./raw.js')).readRaw);
const TEXT_EXTENSIONS = '.asc .xyz .csv .tsv .txt .grd';
const TEXT = format('text grid', TEXT_EXTENSIONS, async () => (await import('./text-grid.js')).readTextGrid);
const TIFF_SIGNATURES = ['II*\0', 'MM\0*', 'II+\0\x08\0', 'MM\0+\0\x08'];
const FORMATS: readonly Format[] = [
  format('TIFF', '.tif .tiff .gtiff', async () => (await import('./tiff.js')).readTiff, ...TIFF_SIGNATURES),
  format('PNG', '.png .pngraw', async () => (await import('./png.js')).readPng, '\x89PNG'),
  format('JPEG', '.jpg .jpeg', async () => (await import('./jpeg.js')).readJpeg, '\xff\xd8\xff'),
  format('OpenEXR', '.exr', async () => (await import('./exr.js')).readExr, 'v/1\x01'),
  format('Terragen terrain', '.ter', async () => (await import('./terragen.js')).readTerragen, 'TERRAGENTERRAIN '),
  format('Binary Terrain', '.bt', async () => (await import('./bt.js')).readBt, 'binterr'),
  HGT,
  RAW,
  TEXT,
];
/** What GDAL reads, by how it begins. */
const GDAL_KINDS: readonly (readonly [RegExp, string])[] = [
  [/^(CDF[^ -~]\0|\x89HDF\r\n)/, 'NetCDF or HDF5'],
  [/^EHFA_HEADER/, 'an ERDAS Imagine file'],
  [/^\W{0,8}(<\?xml[^>]*>\s*)?<VRTDataset/, 'a VRT'],
  [/^(UHL1\d{7}[EW]|VOL1.{76}HDR1)/s, 'DTED'],
  [/^[ -~]{150} {5}[1-4] {5}[0-3][ \d]{6} +-?\d*\.\d/, 'a USGS DEM'],
  [/^(DSAA\s|DSBB|DSRB)/, 'a Surfer grid'],
  [/^GRID1\.2\0/, 'an Esri binary grid'],
  [/^SQLite format 3/, 'a GeoPackage'],
  [/^\0\0\0\fjP {2}/, 'JPEG 2000'],
  [/^RIFF.{4}WEBP/s, 'a WebP picture'],
  [/^BM.{4}\0{4}/s, 'a BMP picture'],
  [/^P[56]\n[#\d]/, 'a Netpbm picture'],
];
export const GDAL_EXTENSIONS: readonly string[] = '.nc .nc4 .img .dem .dt0 .dt1 .dt2 .gpkg .jp2'.split(' ');
const OTHER_THINGS: readonly (readonly [RegExp, string])[] = [
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer; run "git lfs pull" to get the file'],
  [/^\W{0,8}<(!doctype|html|\?xml|head|body)/i, 'a web page or XML, as a failed download often is'],
  [/^GIF8[79]a/, 'a GIF picture; save it as PNG'],
  [/^%PDF-/, 'a PDF document'],
  [/^8BPS/, 'a Photoshop document; save it as PNG or TIFF'],
  [/^ENVI\r?\n/, 'the header of another file; name that one'],
  [/^LASF/, 'a point cloud; grid it first'],
  [/^(7z\xbc\xaf|Rar!|.{257}ustar)/s, 'a kind of archive that is not read; unpack it first'],
];
const READABLE =
  'GeoTIFF, SRTM .hgt, Esri ASCII, XYZ, PNG, JPEG, RAW, EXR, Terragen and BT, and through GDAL NetCDF, ERDAS, VRT, DTED and USGS DEM';

/** Whether a file in a folder or archive is one to read, rather than a companion or a note. */
export function hasGroundName(path: string): boolean {
  const extension = extensionOf(path.replace(/\.gz$/i, ''));
  return ['.zip', '.vrt', ...GDAL_EXTENSIONS, ...FORMATS.flatMap(({ extensions }) => extensions)].includes(extension);
}

export function isText(head: Uint8Array): boolean {
  const wide = head[0] + head[1] === 0xff + 0xfe;
  const printable = head.every(
    (byte) => byte >= 32 || (byte >= 9 && byte <= 13) || byte === 26 || (wide && byte === 0),
  );
  return printable || (wide && /(\d\0.*){8}/s.test(lettersOf(head, 0, 512)));
}

// Smooth samples can be all printable by chance, but they do not look like lines of words or numbers.
function isPlainlyText(head: Uint8Array): boolean {
  const text = lettersOf(head);
  return /^[ -~\t\n\r]*$/.test(text) && /[ ,;\t]/.test(text) && /\n|[a-z]{3} [a-z]{2}/i.test(text);
}

/** The reader for a file: by its content where that tells, and else by its name. */
export async function recognise(
  source: ByteSource,
  head: Uint8Array,
  { options, sidecar }: ReadContext,
): Promise<{ read: RasterReader; note?: string }> {
  if (source.length === 0) throw new InputError('the file is empty');
  const start = lettersOf(head, 0, 512);
  const extension = extensionOf(source.name);
  const named = FORMATS.find(({ extensions }) => extensions.includes(extension));
  const signed = FORMATS.find(({ signatures }) => signatures.some((signature) => start.startsWith(signature)));
  // Three bytes of JPEG's signature are also a likely pair of samples.
  const chance = signed?.name === 'JPEG' && (named === RAW || named === HGT) && !/JFIF|Exif|Adobe/.test(start);
  if (signed && !chance) {
    const note = `it is named ${extension}, but it is a ${signed.name} file and is read as one`;
    return { read: await signed.load(), note: named && named !== signed ? note : undefined };
  }
  const foreign = GDAL_KINDS.find(([pattern]) => pattern.test(start));
  if (foreign) throw new NeedsGdal(foreign[1]);
  const other = OTHER_THINGS.find(([pattern]) => pattern.test(start));
  if (other) throw new InputError(`it is no elevation file that can be read, but ${other[1]}`);
  if (/^\W{0,8}n(cols|rows)\b/i.test(start)) return { read: await TEXT.load() };
  if (named?.signatures.length)
    throw new InputError(
      `it is named ${extension}, but it is not a ${named.name} file${isText(head) ? ': it holds text' : ''}`,
    );
  if (named === HGT || named === RAW) {
    if (!options.raw && isPlainlyText(head)) throw new InputError(`it is named ${extension}, but it holds text`);
    return { read: await named.load() };
  }
  if (extension === '.zip' || extension === '.gz')
    throw new InputError(`it is named ${extension}, but it is not a ${extension === '.zip' ? 'zip' : 'gzip'} archive`);
  if (options.raw) return { read: await RAW.load() };
  if (extension === '.dem' && isText(head) && !(await sidecar('.hdr'))) throw new NeedsGdal('a USGS DEM');
  if (isText(head)) return { read: await TEXT.load() };
  if (named)
    throw new InputError(`it is named ${extension}, but it does not hold text that can be read; ${SAVE_AS_TEXT}`);
  if (await sidecar('+.hdr', '.hdr')) return { read: await RAW.load() };
  if (hgtShapeOf(source.length)) return { read: readHgt };
  throw new InputError(`its format is not known; ${SAVE_AS_TEXT}. Those read are ${READABLE}`);
}
