import * as z from 'zod';
import { flag, wholeNumber } from '../../core/parameter.js';
import { windowOver } from '../../core/window.js';
import { wholeOf } from '../../formats/raster.js';
import { writeOutput } from '../output.js';
import { writeCommonFiles } from './common-files.js';
import { defineTarget, type ExportContext, noteResize } from './export-context.js';
import { createDocument, encodeGlb } from './glb.js';
import { writeGridRasters } from './grid-files.js';
import { MAX_MESH_SAMPLES } from './ground-mesh.js';
import { writeInstances } from './instance-files.js';
import { defaultError } from './mesh-error.js';
import { worldGlbJob } from './mesh-jobs.js';
import { meshError, targetResolution } from './target.js';
import { sizeOfGrid, type TargetGrid } from './target-grid.js';
import { targetTileJob, writeTileLayers, writeTileMesh } from './target-tile.js';
import { MOST_TILE_CELLS, noteTileSize, type Tiled, writeTiled } from './tiled.js';
import { addHorizon, HORIZON_REACH } from './water-mesh.js';
import { FRAME } from './world-glb.js';

type Written = Omit<Tiled, 'parts'> & { readonly placed?: number };

const SIZE_RULE = 'a larger mesh would not open in an editor';

const parameters = z.strictObject({
  resolution: targetResolution,
  error: meshError,
  plants: wholeNumber(0, 1_000_000, 'The most instances that world.glb holds as nodes of their own.').default(20_000),
  detail: wholeNumber(0, 3, "The plants' level of detail in world.glb, from the finest to a billboard.").default(2),
  instancing: flag('Holds every instance, with EXT_mesh_gpu_instancing, which not all programs read.').default(false),
  compression: flag('Packs the meshes with EXT_meshopt_compression, which Blender does not read.').default(false),
});
type Options = z.output<typeof parameters>;

const tileJob = targetTileJob('gltf', async (tile) => {
  await writeTileLayers(tile);
  return writeTileMesh(tile, FRAME, false);
});

async function writeWhole(
  options: Options,
  exportContext: ExportContext,
  targetGrid: TargetGrid,
  error: number,
): Promise<Written> {
  const { plan, terrain, sharedAssets, session, output } = exportContext;
  const { flora, waterLook } = sharedAssets;
  const { season } = plan.recipe;
  const { metres, colour, roughness, pools } = await writeGridRasters(exportContext, targetGrid, wholeOf(targetGrid), {
    metres: true,
    colour: true,
  });
  const ground = { targetGrid, metres, colour, roughness, error, pools, rivers: terrain.waters.rivers, waterLook };
  const [{ glb, triangles, placed, isThinned, water, z }] = await Promise.all([
    session.pool.run(worldGlbJob, { ...ground, flora, season, options, credits: plan.credits }),
    sharedAssets.assets(),
  ]);
  if (isThinned) {
    session.warn(
      `gltf: world.glb holds ${placed} of the ${z.length} instances, so that editors can open it. Raise targets.gltf.plants, or set targets.gltf.instancing for all.`,
      'target-limit',
    );
  }
  await writeOutput(output, 'world.glb', glb);
  await writeInstances(output, { ...flora, z }, FRAME);
  // In world.glb it would shrink the land to a speck in any viewer that frames the whole file.
  const document = createDocument();
  const horizon = addHorizon(document, waterLook);
  if (horizon.length > 0) await writeOutput(output, 'horizon.glb', await encodeGlb(document, horizon));
  return { folders: [''], triangles, water, placed };
}

async function writeGltf(options: Options, exportContext: ExportContext): Promise<void> {
  const { tiler } = exportContext;
  const samples = Math.min(exportContext.resolution, tiler ? Infinity : MAX_MESH_SAMPLES);
  noteResize(exportContext, samples, SIZE_RULE);
  const { columns, rows, spacing } = windowOver(exportContext.size, samples);
  const targetGrid: TargetGrid = { columns, rows, spacing: [spacing, spacing] };
  const error = options.error ?? defaultError(spacing);
  const cells = Math.min(tiler?.cells ?? 0, MOST_TILE_CELLS);
  if (tiler) noteTileSize(exportContext, tiler, cells, SIZE_RULE);
  const written: Written = await (tiler
    ? writeTiled(exportContext, tiler, tileJob, targetGrid, [cells, cells], error)
    : writeWhole(options, exportContext, targetGrid, error));
  const { folders, triangles, water, placed = 0 } = written;
  await writeCommonFiles(
    { ...exportContext, size: sizeOfGrid(targetGrid) },
    FRAME,
    water,
    { folders, samples: [columns, rows], spacing, error, triangles, placed },
    { error, triangles, placed, farthest: Math.ceil((2 + HORIZON_REACH) * Math.max(...exportContext.size)) },
  );
}

export const gltf = defineTarget({
  id: 'gltf',
  title: 'glTF',
  description: 'One model, for Blender or the web.',
  parameters,
  cost: { microseconds: 1.5, bytes: 7, mostUntiled: 4097 },
  tileJob,
  write: writeGltf,
});
