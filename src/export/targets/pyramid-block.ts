// One tile of the `tiles` target in a tiled build: all of the pyramids under one address, and the instances there.
import * as z from 'zod';
import type { Codecs } from '../../core/host.js';
import type { Region } from '../../formats/raster.js';
import { MemoryOutput } from '../memory-output.js';
import type { TileFile, TileJob, TileResult } from '../tiling.js';
import { type EngineAxes, metricAxes } from './engine-axes.js';
import { writeInstances } from './instance-files.js';
import { partUnder, walkPyramid } from './pyramid-walk.js';
import { decodedSurface, drape } from './surface.js';
import { instancesOn, TILE_PARAMS } from './target-tile.js';
import { deepestTile, encodeTile, filesOf } from './tile-pyramid.js';

/** A block is at most 4,096 pixels wide. */
export const MOST_BLOCK_DEPTH: number = 3;
export const FRAME: EngineAxes = metricAxes(
  'X east, Y north, Z up; the origin is the south-west corner, at `origin` on the globe',
  1,
  (x, y, z) => [x, y, z],
);

const level = z.int().min(0).max(30);
const place = z.int().min(0);
const paramsSchema = z
  .strictObject({
    name: TILE_PARAMS.name,
    roster: TILE_PARAMS.roster,
    placing: z.strictObject({
      zoom: level,
      minZoom: level,
      targetGrid: TILE_PARAMS.targetGrid,
      left: place,
      top: place,
    }),
    root: z.tuple([level, place, place]).readonly(),
    coding: z.strictObject({ low: z.number(), step: z.number().positive() }),
  })
  .refine(
    ({ placing, root }) =>
      root[0] <= placing.zoom && root[0] >= placing.zoom - MOST_BLOCK_DEPTH && partUnder(placing, root) !== undefined,
  );

export type PyramidBlock = z.output<typeof paramsSchema>;

export const pyramidBlockJob: TileJob<PyramidBlock, null> = {
  name: 'tiles',
  params: paramsSchema,
  facts: z.null(),
  async run(context, { name, roster, placing, root, coding }, codecs: Codecs): Promise<TileResult<null>> {
    const seated = instancesOn(context, placing.targetGrid, partUnder(placing, root) as Region, roster);
    const tiles = walkPyramid(context.terrain, placing, coding, root, {
      async *deepest(requests) {
        for (const request of requests) yield deepestTile(request, codecs);
      },
      parent: (pixels) => encodeTile(pixels, codecs),
    });
    const files: TileFile[] = [];
    for await (const { address, pngs, ground } of tiles) {
      if (ground) drape(seated, placing.targetGrid, ground.part, decodedSurface(ground.part, ground.codes, coding));
      files.push(
        ...filesOf(address, context.terrain.materials.length).map((file, index) => ({
          name: `tiles/${file}`,
          bytes: pngs[index],
        })),
      );
    }
    const output = new MemoryOutput();
    await writeInstances(output, seated, FRAME);
    for (const [file, bytes] of output.files) files.push({ name: `tiles/${name}/${file}`, bytes });
    return { files, facts: null };
  },
};
