import * as z from 'zod';
import { InputError } from '../../core/errors.js';
import { powerOfTwo } from '../../core/maths.js';
import { quantity } from '../../core/parameter.js';
import { MERCATOR_SIDE, mercator } from '../../formats/geodesy.js';
import { namesOf } from '../../materials/paint-layers.js';
import { writeOutput } from '../output.js';
import { writeCommonFiles } from './common-files.js';
import { Draper } from './draper.js';
import { defineTarget, type ExportContext, noteResize } from './export-context.js';
import { placeOnGlobe } from './globe.js';
import { writeInstances } from './instance-files.js';
import { FRAME, pyramidBlockJob } from './pyramid-block.js';
import { addressesUnder, type Placing, walkPyramid } from './pyramid-walk.js';
import { type Coding, decodedSurface } from './surface.js';
import { targetResolution } from './target.js';
import { bandNames, filesOf, parentTileJob, pyramidNames, TILE_PIXELS, tileJob } from './tile-pyramid.js';
import { writeTiledPyramids } from './tiled-pyramids.js';
import type { TargetWater } from './water-mesh.js';

const CODINGS: Record<'terrain-rgb' | 'terrarium', Coding> = {
  'terrain-rgb': { low: -10_000, step: 0.1 },
  terrarium: { low: -32_768, step: 1 / 256 },
};

const parameters = z.strictObject({
  resolution: targetResolution,
  encoding: z.enum(['terrain-rgb', 'terrarium']).describe('How colours hold heights.').default('terrain-rgb'),
  centre: z
    .tuple([quantity('°', -180, 180, 'Longitude.'), quantity('°', -85, 85, 'Latitude.')])
    .describe("Longitude and latitude of the world's centre. Default: a file base's own, else 0 and 0.")
    .optional(),
});

async function writeWhole(
  exportContext: ExportContext,
  placing: Placing,
  coding: Coding,
): Promise<{ water: TargetWater; folders: string[] }> {
  const { terrain, session, output } = exportContext;
  const draper = new Draper(terrain.waters.rivers, exportContext.sharedAssets.flora, placing.targetGrid);
  const tiles = walkPyramid(terrain, placing, coding, [0, 0, 0], {
    deepest: (requests) => session.pool.stream(tileJob, requests),
    parent: (pixels) => session.pool.run(parentTileJob, pixels),
  });
  for await (const { address, pngs, ground, share } of tiles) {
    if (ground) draper.add(ground.part, decodedSurface(ground.part, ground.codes, coding), [ground.pools]);
    await Promise.all(
      filesOf(address, terrain.materials.length).map((name, index) => writeOutput(output, name, pngs[index])),
    );
    exportContext.progress(share);
  }
  await writeInstances(output, draper.instances, FRAME);
  return { water: draper, folders: [''] };
}

async function writeTiles(options: z.output<typeof parameters>, exportContext: ExportContext): Promise<void> {
  const { plan, terrain, output, tiler } = exportContext;
  const { encoding } = options;
  const libraryName = encoding === 'terrarium' ? encoding : 'mapbox';
  const coding = CODINGS[encoding];
  const [low, high] = terrain.heightRange;
  const ceiling = coding.low + 0xffffff * coding.step;
  if (low < coding.low || high > ceiling)
    throw new InputError(
      `tiles: ${encoding} holds heights from ${coding.low} to ${Math.floor(ceiling)} m, but the world spans ${low} to ${high} m.`,
    );
  const placing = placeOnGlobe(options, plan);
  const { zoom, minZoom, left, top, targetGrid } = placing;
  const [spacing] = targetGrid.spacing;
  noteResize(
    exportContext,
    Math.max(targetGrid.columns, targetGrid.rows),
    `the nearest zoom, ${zoom}, has pixels of ${spacing.toPrecision(3)} m`,
  );
  if (coding.step > spacing / 20)
    exportContext.session.warn(
      `tiles: ${encoding} has steps of ${coding.step.toPrecision(2)} m, which show as terraces on pixels this small. Terrarium's are 0.004 m.`,
      'target-limit',
    );
  const { water, folders } = await (tiler
    ? writeTiledPyramids(exportContext, tiler, placing, coding)
    : writeWhole(exportContext, placing, coding));

  const degreesAt = (column: number, row: number): readonly [number, number] => {
    const [east, south] = [left + column + 0.5, top + row + 0.5].map(
      (pixel) => pixel / (TILE_PIXELS * powerOfTwo(zoom)) - 0.5,
    );
    return mercator.toDegrees([east * MERCATOR_SIDE, -south * MERCATOR_SIDE]);
  };
  const bounds = [...degreesAt(0, targetGrid.rows - 1), ...degreesAt(targetGrid.columns - 1, 0)];
  const center = [...degreesAt((targetGrid.columns - 1) / 2, (targetGrid.rows - 1) / 2), Math.max(minZoom, zoom - 2)];
  const bands = bandNames(namesOf(terrain.materials));
  for (const [index, name] of pyramidNames(terrain.materials.length).entries()) {
    const tileJson = {
      tilejson: '3.0.0',
      name: `${plan.recipe.targets.name} ${name}`,
      tiles: [`${name}/{z}/{x}/{y}.png`],
      scheme: 'xyz',
      minzoom: minZoom,
      maxzoom: zoom,
      bounds,
      center,
      tileSize: TILE_PIXELS,
      // Map libraries put this into the page as HTML.
      attribution: plan.credits.join('; ').replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`),
      ...(index === 0 ? { encoding: libraryName } : { bands: bands.slice(3 * index - 3, 3 * index) }),
    };
    await writeOutput(output, index === 0 ? 'tiles.json' : `${name}.json`, `${JSON.stringify(tileJson, null, 1)}\n`);
  }
  const degrees = (values: number[]): string => values.map((value) => value.toFixed(6)).join(', ');
  await writeCommonFiles(
    exportContext,
    FRAME,
    water,
    { folders, encoding, zoom, spacing, origin: bounds.slice(0, 2), originPixel: [left, top + targetGrid.rows - 1] },
    {
      encoding,
      library: libraryName,
      zoom,
      minZoom,
      count: [...addressesUnder(placing, [0, 0, 0])].length,
      spacing: spacing.toPrecision(4),
      bounds: degrees(bounds),
      centre: degrees(center.slice(0, 2)),
      startZoom: center[2],
    },
    { lacksWeights: true },
  );
}

export const tiles = defineTarget({
  id: 'tiles',
  title: 'Map tiles',
  description: 'Heights for web maps.',
  parameters,
  cost: { microseconds: 2, bytes: 3 },
  tileJob: pyramidBlockJob,
  check: placeOnGlobe,
  write: writeTiles,
});
