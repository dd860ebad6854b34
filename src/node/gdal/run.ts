// Runs GDAL's programs so that no file can make them reach the network. Many of its formats may name other files, and
// those may be web addresses or databases.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { InputError } from '../../core/errors.js';
import { systemCodeOf } from '../files.js';

/** The drivers that may run. None of them is a client of a web service or a database. */
const DRIVERS = new Set(
  `AAIGrid AIG BAG BMP BT DTED EHdr ENVI EXR GPKG GRASSASCIIGrid GS7BG GSAG GSBG GTiff HDF5 HDF5Image HEIF HFA JP2OpenJPEG
   JPEG MEM netCDF PNG PNM SAGA SRTMHGT USGSDEM VRT WEBP XYZ`.split(/\s+/),
);
/** The library curl, which GDAL and NetCDF both use, fails on this proxy before it opens any connection. */
const NO_WAY_OUT = 'offline://';
const SETTINGS = {
  CPL_VSIL_CURL_ALLOWED_FILENAME: 'none',
  GDAL_HTTP_PROXY: NO_WAY_OUT,
  GDAL_HTTPS_PROXY: NO_WAY_OUT,
  all_proxy: NO_WAY_OUT,
  PROJ_NETWORK: 'OFF',
  GDAL_VRT_ENABLE_PYTHON: 'NO',
  // Or else GDAL may write an .aux.xml beside a user's file.
  GDAL_PAM_ENABLED: 'NO',
  GDAL_TIFF_INTERNAL_MASK: 'YES',
};
const INSTALL_COMMANDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install gdal',
  linux: 'sudo apt install gdal-bin',
};
const MOST_PRINTED_BYTES = 1 << 26;

let otherDrivers: string | undefined;

async function run(program: string, args: readonly string[], kind: string, skipped: string): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !/_proxy$/i.test(name));
  const env = { ...Object.fromEntries(inherited), ...SETTINGS, GDAL_SKIP: skipped };
  try {
    return (await promisify(execFile)(program, args, { env, maxBuffer: MOST_PRINTED_BYTES, windowsHide: true })).stdout;
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') {
      const command = INSTALL_COMMANDS[process.platform] ?? 'conda install -c conda-forge libgdal';
      throw new InputError(`it is ${kind}, which needs GDAL. Install that with: ${command}`);
    }
    const [cause] = ((error as { stderr?: string }).stderr || 'it stopped').trim().split(/\r?\n/);
    throw new InputError(`it is ${kind}, but is truncated, damaged or beyond the installed GDAL (${cause})`);
  }
}

/** Gives what the program prints. `kind` says what the file is, for messages. */
export async function runGdal(
  program: 'gdalinfo' | 'gdal_translate',
  args: readonly string[],
  kind: string,
): Promise<string> {
  otherDrivers ??= [...(await run('gdalinfo', ['--formats'], kind, '')).matchAll(/^ +(.+?) -/gm)]
    .map(([, name]) => name)
    .filter((name) => !DRIVERS.has(name))
    .join(',');
  return run(program, args, kind, otherDrivers);
}
