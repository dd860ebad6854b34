import { parse } from 'yaml';
import { InputError } from '../../core/errors.js';
import { texts } from '../../core/generated/places-presets.js';
import type { Point } from '../../core/geometry.js';
import { rangeOf } from '../../core/grid.js';
import type { Warning } from '../../core/warnings.js';
import { type NewFile, OutputFiles, writtenPaths } from '../../disk/output-files.js';
import { type EarthPlace, survey } from '../../formats/geodesy.js';
import { type Detail, type EarthArea, planArea } from '../../formats/web-area.js';
import { groundOfTiles } from '../../formats/web-ground.js';
import { holdsLevels } from '../../formats/write-ground.js';
import { folderCache } from '../../node/disk-store.js';
import { groundFiles, groundPaths } from '../save-ground.js';
import { type TileServer, tileClient } from './web-tile-client.js';

export interface FetchOptions extends Detail, Partial<TileServer> {
  /** Whom to credit for tiles from `url`. */
  readonly credit?: string;
  /** Where tiles are kept between runs, if anywhere. */
  readonly cacheFolder?: string;
  /** Replace files that Verdure did not write, or that have changed since. */
  readonly force?: boolean;
  onProgress?(done: number, total: number): void;
}

export interface Fetched {
  readonly files: string[];
  readonly width: number;
  readonly height: number;
  readonly size: Point;
  readonly heightRange: Point;
  readonly place?: EarthPlace;
  readonly zoom: number;
  readonly tiles: number;
  readonly credits: string[];
  readonly warnings: Warning[];
}

const PUBLIC_SET: { url: string; credits: string[] } = parse(texts['terrain-tiles']);

/** The public set's own credit holds for its mirrors too, which keep its folder name. */
function creditsFor(url: string, credit: string | undefined): string[] {
  if (credit) return [credit];
  return /elevation-tiles-prod|\/terrarium\//.test(url)
    ? PUBLIC_SET.credits
    : [`Elevation tiles from ${/\/\/([^/?]+)/.exec(url)?.[1]}`];
}

/** Downloads the ground of an area and writes it, in the format that `path` names. */
export async function fetchGround(area: EarthArea, path: string, options: FetchOptions = {}): Promise<Fetched> {
  holdsLevels(path);
  const output = new OutputFiles(options.force);
  await output.check(await groundPaths(path));
  const { files, fetched } = await downloadGround(area, path, options);
  await output.write(files);
  return fetched;
}

/** The same, giving the files to write. */
export async function downloadGround(
  area: EarthArea,
  path: string,
  options: FetchOptions,
): Promise<{ files: NewFile[]; fetched: Fetched }> {
  if (!options.url && options.encoding === 'terrain-rgb')
    throw new InputError('the public tile set is terrarium; terrain-rgb needs a URL of its own');
  const { url = PUBLIC_SET.url } = options;
  const plan = planArea(area, options);
  const { frame, columns, rows, zoom } = plan;
  const cache = options.cacheFolder ? folderCache(options.cacheFolder, 'tile') : undefined;
  const loader = tileClient({ ...options, url }, cache);
  const { grid, tiles, warnings } = await groundOfTiles(plan, loader, options.onProgress).finally(cache?.trim);
  const credits = creditsFor(url, options.credit);
  const written = await groundFiles({ grid, frame, credits }, path);
  const { cellSize, place } = await survey(frame, columns, rows);
  const fetched: Fetched = {
    files: writtenPaths(written.files),
    width: columns,
    height: rows,
    size: [cellSize[0] * (columns - 1), cellSize[1] * (rows - 1)],
    heightRange: rangeOf(grid.data),
    place,
    zoom,
    tiles,
    credits,
    warnings: [...warnings, ...written.warnings],
  };
  return { files: written.files, fetched };
}
