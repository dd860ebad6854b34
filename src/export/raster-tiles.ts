import * as z from 'zod';
import type { Codecs } from '../core/host.js';
import type { Job } from '../core/pool.js';
import { boxOfWindow, type Window } from '../core/window.js';
import { MAX_ASSETS } from '../scatter/catalogue.js';
import { MAX_RESOLUTION } from '../world/recipe/recipe.js';
import type { MaskOrder } from './masks/drawing.js';
import { MemoryOutput } from './memory-output.js';
import { type Output, writeOutput } from './output.js';
import type { PaintFile } from './paint-files.js';
import { stripsFor, writeRasters } from './rasters.js';
import { type GridTile, TILE_LIMITS, TILE_NAME, type TileJob, type TileResult, type Tiler, tilesOf } from './tiling.js';
import { type VrtLayer, vrtText } from './vrt.js';

const place = z.int().min(0).max(MAX_RESOLUTION);
const side = z
  .int()
  .min(2)
  .max(TILE_LIMITS[1] + 1);

export const gridTileSchema = z.strictObject({
  name: z.string().regex(TILE_NAME),
  window: z.strictObject({ spacing: z.number().positive(), west: place, north: place, columns: side, rows: side }),
});

/** Every full-size raster and the instances of one tile. Its facts are pairs of an asset and its count. */
export const rasterTileJob: TileJob<GridTile, [number, number][]> = {
  name: 'rasters',
  params: gridTileSchema,
  facts: z.array(z.tuple([z.int().min(0).max(MAX_ASSETS), z.int().min(1)])),
  async run({ terrain, masks, cuts }, { name, window }, codecs: Codecs): Promise<TileResult<[number, number][]>> {
    async function* stream<Input, Result>(job: Job<Input, Result>, inputs: readonly Input[]): AsyncGenerator<Result> {
      for (const input of inputs) yield await job.run(input, codecs);
    }
    const output = new MemoryOutput();
    const counts = await writeRasters(
      output,
      window,
      stripsFor(window, 1),
      { terrain, masks, cuts, map: null },
      { stream },
      () => undefined,
    );
    return {
      // The VRT files place the tiles, so these need no world files.
      files: [...output.files]
        .filter(([file]) => !file.endsWith('.pgw'))
        .map(([file, bytes]) => ({ name: file.replace(/\.(?=\w+$)/, `/${name}.`), bytes })),
      facts: counts.flatMap((count, asset): [number, number][] => (count > 0 ? [[asset, count]] : [])),
    };
  },
};

/** By the name of the VRT file. */
function layersOf(
  masks: readonly MaskOrder[],
  extras: readonly string[],
  paint: readonly PaintFile[],
): [string, VrtLayer][] {
  const png = (path: string, bands: number = 1, depth: number = 8): [string, VrtLayer] => [
    path,
    { folder: path.replace(/.*\//, ''), extension: 'png', type: depth === 16 ? 'UInt16' : 'Byte', bands },
  ];
  return [
    ['height', { folder: 'height', extension: 'tif', type: 'Float32', bands: 1 }],
    ['height16', png('height', 1, 16)[1]],
    ['water', { folder: 'water', extension: 'tif', type: 'Float32', bands: 1, nodata: 'nan' }],
    ...['biome', ...extras].map((name) => png(name)),
    ...paint.map(({ name, channels }) => png(name, channels)),
    ...masks.map(({ id, channels, depth }) => png(`masks/${id}`, channels, depth)),
  ];
}

/** Writes the tiles and a VRT for each layer, and gives the count of each of `assets` assets. */
export async function writeRasterTiles(
  output: Output,
  whole: Window,
  {
    masks,
    extras,
    paint,
    assets,
  }: { paint: readonly PaintFile[]; masks: readonly MaskOrder[]; extras: readonly string[]; assets: number },
  tiler: Tiler,
  progress: (share: number) => void,
): Promise<number[]> {
  const tiles = tilesOf(whole, tiler.cells);
  const tasks = tiles.map((tile) => ({
    id: tile.name,
    bounds: boxOfWindow(tile.window),
    spacing: whole.spacing,
    params: tile,
  }));
  const counts = Array.from({ length: assets }, () => 0);
  for (const facts of await tiler.make(rasterTileJob, tasks, progress))
    for (const [asset, count] of facts) counts[asset] += count;
  for (const [name, layer] of layersOf(masks, extras, paint))
    await writeOutput(output, `${name}.vrt`, vrtText(whole, tiles, layer));
  return counts;
}
