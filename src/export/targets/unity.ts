import * as z from 'zod';
import type { Size } from '../../core/window.js';
import { bytesOf } from '../../formats/bytes.js';
import { namesOf } from '../../materials/paint-layers.js';
import { writeOutput } from '../output.js';
import { toThousandths, writeCommonFiles } from './common-files.js';
import { Draper } from './draper.js';
import { metricAxes } from './engine-axes.js';
import { defineTarget, type ExportContext, nearest, noteResize, noteStep } from './export-context.js';
import { writeGridRasters } from './grid-files.js';
import { safeNames } from './grouping.js';
import { writeInstances } from './instance-files.js';
import { mergedLayers } from './merged-layers.js';
import { decodedSurface, sixteenBits, southFirst } from './surface.js';
import { targetResolution } from './target.js';
import { passSpacing, type TargetGrid, targetGridOver } from './target-grid.js';
import { targetTileJob, writeTileLayers } from './target-tile.js';
import { noteTileSize, writeTiled } from './tiled.js';
import type { TargetWater } from './water-mesh.js';

const RESOLUTIONS = [33, 65, 129, 257, 513, 1025, 2049, 4097];
/** A terrain drops the lowest bit of the file's 16. */
const HEIGHT_BITS = 15;
/** The most that the terrain shader of the High Definition Render Pipeline draws. */
const HDRP_LAYERS = 8;
const FRAME = metricAxes('X east, Y up, Z north; the origin is the south-west corner', -1, (x, y, z) => [x, z, y]);

const tileJob = targetTileJob('unity', async (tile) => {
  await writeTileLayers(tile);
  await writeOutput(tile.output, 'height.raw', bytesOf(southFirst(tile.codes, tile.part.columns)));
  await writeInstances(tile.output, tile.seated, FRAME);
  return 0;
});

/** Each terrain's samples on a side, and the terrains from west to east and from north to south. */
export function terrainsFor(
  size: Size,
  asked: number,
  tileCells: number = Infinity,
): { resolution: number; counts: [number, number] } {
  const resolution = nearest(RESOLUTIONS, Math.min(asked, tileCells + 1));
  const along = Math.max(1, Math.round((asked - 1) / (resolution - 1)));
  const [across, down] = size.map((side) => Math.max(1, Math.round((along * side) / Math.max(...size))));
  return { resolution, counts: [across, down] };
}

/** Several terrains get a folder each, and share one file of instances. */
async function writeWhole(
  exportContext: ExportContext,
  targetGrid: TargetGrid,
  resolution: number,
  folders: readonly string[],
): Promise<{ water: TargetWater; folders: string[] }> {
  const { terrain, output } = exportContext;
  const draper = new Draper(terrain.waters.rivers, exportContext.sharedAssets.flora, targetGrid);
  const cells = resolution - 1;
  const across = (targetGrid.columns - 1) / cells;
  for (const [index, folder] of folders.entries()) {
    const part = {
      column: (index % across) * cells,
      row: Math.floor(index / across) * cells,
      columns: resolution,
      rows: resolution,
    };
    const span = [index / folders.length, (index + 1) / folders.length] as const;
    const { codes, pools } = await writeGridRasters(exportContext, targetGrid, part, { codes: true }, folder, span);
    await writeOutput(output, `${folder}height.raw`, bytesOf(southFirst(codes, resolution)));
    draper.add(part, decodedSurface(part, codes, sixteenBits(terrain.heightRange)), pools);
  }
  await writeInstances(output, draper.instances, FRAME);
  return { water: draper, folders: [''] };
}

/** The importer merges layers only in a project that needs it, and the build says which. */
function hdrpLayers({ terrain, session }: ExportContext): number[] {
  const [into, names] = [mergedLayers(terrain, HDRP_LAYERS), namesOf(terrain.materials)];
  const merges = into.flatMap((to, from) => (to === from ? [] : [`"${names[from]}" into "${names[to]}"`]));
  if (merges.length > 0)
    session.warn(
      `unity: HDRP draws ${HDRP_LAYERS} of the ${names.length} layers, so there the import merges ${merges.join(', ')}. The other pipelines get them all.`,
      'target-limit',
    );
  return into;
}

async function writeUnity(exportContext: ExportContext): Promise<void> {
  const { size, terrain, output, plan, tiler } = exportContext;
  const { resolution, counts } = terrainsFor(size, exportContext.resolution, tiler?.cells);
  const [across, down] = counts;
  const cells = resolution - 1;
  const targetGrid = targetGridOver(size, across * cells + 1, down * cells + 1);
  const rule = 'a terrain has 2^n + 1 samples a side, from 33 to 4097';
  noteResize(exportContext, Math.max(targetGrid.columns, targetGrid.rows), rule);
  noteStep(exportContext, passSpacing(targetGrid), HEIGHT_BITS);
  if (tiler) noteTileSize(exportContext, tiler, cells, rule);
  const coding = sixteenBits(terrain.heightRange);
  // Unity divides a code by 65536.
  const sides = [size[0] / across, 65536 * coding.step, size[1] / down];
  const terrains = Array.from({ length: across * down }, (_, index) => {
    const [column, row] = [index % across, Math.floor(index / across)];
    const name = `x${column}_y${row}`;
    return {
      name,
      folder: tiler || across * down > 1 ? `${name}/` : '',
      position: [column * sides[0], coding.low, (down - 1 - row) * sides[2]],
      left: column > 0 ? index - 1 : -1,
      top: row > 0 ? index - across : -1,
      right: column < across - 1 ? index + 1 : -1,
      bottom: row < down - 1 ? index + across : -1,
    };
  });
  const { water, folders } = await (tiler
    ? writeTiled(exportContext, tiler, tileJob, targetGrid, [cells, cells])
    : writeWhole(
        exportContext,
        targetGrid,
        resolution,
        terrains.map(({ folder }) => folder),
      ));
  // An assembly of its own lets the scripts of several worlds share a project.
  const assembly = {
    name: `Verdure.Import_${safeNames([plan.recipe.targets.name])[0]}`,
    includePlatforms: ['Editor'],
    autoReferenced: false,
  };
  await writeOutput(output, 'Editor/VerdureImport.asmdef', `${JSON.stringify(assembly, null, 1)}\n`);
  await writeCommonFiles(
    exportContext,
    FRAME,
    water,
    { folders, resolution, position: [0, coding.low, 0], size: sides, terrains },
    {
      resolution,
      terrains: `${across} × ${down}`,
      width: toThousandths(sides[0]),
      height: toThousandths(sides[1]),
      length: toThousandths(sides[2]),
      step: (200 * coding.step).toPrecision(2),
    },
    { hasSmoothness: true, lacksRamps: 'a terrain', mergedInto: hdrpLayers(exportContext) },
  );
}

export const unity = defineTarget({
  id: 'unity',
  title: 'Unity',
  description: 'A terrain, trees and details.',
  asset: 'A prefab, such as Assets/Trees/Oak.prefab.',
  parameters: z.strictObject({ resolution: targetResolution }),
  cost: { microseconds: 0.45, bytes: 3.3 },
  tileJob,
  write: (_, exportContext) => writeUnity(exportContext),
});
