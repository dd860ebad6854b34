import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../src/core/errors.js';
import { createGrid, type Grid } from '../../src/core/grid.js';
import { random } from '../../src/core/hash.js';
import { messagesOf } from '../../src/core/warnings.js';
import { memorySource, utf8 } from '../../src/formats/bytes.js';
import { type GroundOptions, loadGround } from '../../src/formats/ground.js';
import { inspectGround } from '../../src/formats/inspect.js';
import { withRaster } from '../../src/formats/open.js';
import { wholeOf } from '../../src/formats/raster.js';
import { encodeTiff, type TiffLayout } from '../../src/formats/tiff-writer.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { nodeFiles } from '../../src/node/files.js';

export type Folder = Record<string, Uint8Array | string>;

export const diskHost = { files: nodeFiles(), codecs: nodeCodecs };

export function memoryHost(folder: Folder, codecs = nodeCodecs) {
  const files = {
    async open(path: string) {
      const content = folder[path];
      if (content === undefined) throw new InputError(`${path}: there is no such file`);
      return memorySource(path, typeof content === 'string' ? utf8(content) : new Uint8Array(content));
    },
    async list(path: string) {
      const inside = Object.keys(folder).filter((name) => name.startsWith(`${path}/`));
      return inside.length > 0 ? inside.sort() : undefined;
    },
    asset: () => Promise.reject(new Error('no assets')),
  };
  return { files, codecs };
}

/** The first file of `folder` as ground, unless the options name another path. */
export async function load(folder: Folder, options: Partial<GroundOptions> = {}) {
  const ground = await loadGround({ path: Object.keys(folder)[0], ...options }, memoryHost(folder));
  return { ...ground, warnings: messagesOf(ground.warnings) };
}

export function inspect(folder: Folder, options: Partial<GroundOptions> = {}) {
  return inspectGround({ path: Object.keys(folder)[0], ...options }, [], memoryHost(folder));
}

/** Values as the file stores them. */
export function stored(path: string, host = diskHost, options: Partial<GroundOptions> = {}) {
  return withRaster(path, options, host, async (raster) => ({ ...raster, data: await raster.read(wholeOf(raster)) }));
}

export function gridOf(columns: number, rows: number, valueAt: (x: number, y: number) => number): Grid {
  const grid = createGrid(columns, rows);
  for (let i = 0; i < grid.data.length; i++) grid.data[i] = valueAt(i % columns, Math.floor(i / columns));
  return grid;
}

/** Rolling ground from about 300 to 1700 m, with no symmetry, in steps of 1/8 m. */
export function hillHeight(x: number, y: number) {
  const height =
    1000 + 400 * Math.sin(x / 19 + 1) * Math.cos(y / 23) + 250 * Math.sin((x + 2 * y) / 41) + 3 * random(1, x, y);
  return Math.round(height * 8) / 8;
}

export function hills(columns = 83, rows = 61): Grid {
  return gridOf(columns, rows, hillHeight);
}

export const UTM_32 = { 1024: 1, 3072: 32632 };
export const DEGREES = { 1024: 2, 2048: 4326 };

export function tiffOf(grid: Grid, layout: Partial<TiffLayout> = {}) {
  const usual = {
    rowsPerStrip: 16,
    compression: 'deflate',
    west: 600_015,
    north: 5_200_015,
    cellSize: [30, 30],
    geoKeys: UTM_32,
  } as const;
  return encodeTiff(grid, { columns: grid.columns, rows: grid.rows, ...usual, ...layout }, nodeCodecs);
}

/** The greatest difference; NaN must meet NaN. */
export function greatestGap(a: ArrayLike<number>, b: ArrayLike<number>) {
  if (a.length !== b.length) return Infinity;
  let gap = 0;
  for (let i = 0; i < a.length; i++) {
    if (Number.isNaN(a[i]) !== Number.isNaN(b[i])) return Infinity;
    gap = Math.max(gap, Math.abs(a[i] - b[i]) || 0);
  }
  return gap;
}

/** Runs one of GDAL's programs in `cwd`; `args` are split at spaces. */
export function gdal(cwd: string, args: string, ...more: string[]) {
  const [program, ...rest] = args.split(' ');
  return execFileSync(program, [...rest, ...more], { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

/** The first band as GDAL reads it. */
export function readByGdal(cwd: string, name: string, flags = '') {
  gdal(cwd, `gdal_translate -q -b 1 -of ENVI -ot Float32 ${flags}${flags && ' '}${name} by-gdal.bin`);
  return new Float32Array(new Uint8Array(readFileSync(join(cwd, 'by-gdal.bin'))).buffer);
}
