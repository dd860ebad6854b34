import * as z from 'zod';
import { windowOver } from '../../core/window.js';
import { wholeOf } from '../../formats/raster.js';
import { writeOutput } from '../output.js';
import { writeCommonFiles } from './common-files.js';
import { defineTarget, type ExportContext, nearest, noteResize, noteStep } from './export-context.js';
import { writeGridRasters } from './grid-files.js';
import { MAX_MESH_SAMPLES } from './ground-mesh.js';
import { writeInstances } from './instance-files.js';
import { defaultError } from './mesh-error.js';
import { groundGlbJob } from './mesh-jobs.js';
import { decodedSurface, drape, sixteenBits } from './surface.js';
import { meshError, targetResolution } from './target.js';
import { sizeOfGrid, type TargetGrid } from './target-grid.js';
import { targetTileJob, writeTileLayers, writeTileMesh } from './target-tile.js';
import { controlWords, godotFrame, mapSamples, writeTerrain3d } from './terrain3d.js';
import { noteTileSize, type Tiled, writeTiled } from './tiled.js';

/** Terrain3D holds its vertex spacing between these, and has this many regions east or south of its origin. */
const SPACINGS = [0.25, 100];
const MOST_REGIONS = 16;
const REGION_SIZES = [64, 128, 256, 512, 1024, 2048];

/** Terrain3D's regions share no edge, so the longer side is a whole number of them. In a tiled build each is a tile. */
export function regionsFor(asked: number, tileCells?: number): { samples: number; regionSize: number } {
  const wanted = tileCells ? asked : Math.min(asked, MAX_MESH_SAMPLES);
  const regionSize = tileCells ? nearest(REGION_SIZES, Math.min(tileCells, asked)) : wanted > 900 ? 256 : 64;
  return { samples: regionSize * Math.max(1, Math.round(wanted / regionSize)), regionSize };
}

const tileJob = targetTileJob('godot', async (tile) => {
  const { output, targetGrid, part, step, codes, samples, seated } = tile;
  await writeTileLayers(tile);
  await writeTerrain3d(output, targetGrid, part, step[0], {
    codes,
    control: controlWords(samples.layers),
    instances: seated,
  });
  return writeTileMesh(tile, godotFrame(targetGrid), true);
});

async function writeWhole(
  exportContext: ExportContext,
  targetGrid: TargetGrid,
  regionSize: number,
  error: number,
): Promise<Tiled> {
  const { terrain, output, plan, sharedAssets, session } = exportContext;
  const [whole, frame] = [wholeOf(targetGrid), godotFrame(targetGrid)];
  const wanted = { codes: true, metres: true, colour: true, control: true };
  const { codes, control, metres, colour, roughness, pools } = await writeGridRasters(
    exportContext,
    targetGrid,
    whole,
    wanted,
  );
  const file = { position: frame.place(0, 0, 0), hasCollision: true, credits: plan.credits };
  const order = {
    targetGrid,
    metres,
    colour,
    roughness,
    error,
    pools,
    rivers: terrain.waters.rivers,
    flora: sharedAssets.flora,
    ...file,
  };
  const [{ glb, triangles, water, z }] = await Promise.all([
    session.pool.run(groundGlbJob, order),
    sharedAssets.assets(),
  ]);
  const instances = { ...sharedAssets.flora, z };
  await writeOutput(output, 'ground.glb', glb);
  await writeInstances(output, instances, frame);

  drape(instances, targetGrid, whole, decodedSurface(whole, codes, sixteenBits(terrain.heightRange)));
  await writeTerrain3d(output, targetGrid, whole, regionSize, { codes, control, instances });
  return { parts: [whole], folders: [''], triangles, water };
}

async function writeGodot(options: { error?: number }, exportContext: ExportContext): Promise<void> {
  const { session, tiler } = exportContext;
  const { samples, regionSize } = regionsFor(exportContext.resolution, tiler?.cells);
  const { columns, rows, spacing } = windowOver(exportContext.size, samples);
  const targetGrid: TargetGrid = { columns, rows, spacing: [spacing, spacing] };
  noteResize(
    exportContext,
    samples,
    `Terrain3D has regions of ${regionSize} samples${tiler ? '' : ', and the mesh has at most 4096'}`,
  );
  noteStep(exportContext, spacing);
  if (tiler) noteTileSize(exportContext, tiler, regionSize, "each is one of Terrain3D's regions");
  if (spacing < SPACINGS[0] || spacing > SPACINGS[1]) {
    session.warn(
      `godot: samples are ${spacing.toPrecision(3)} m apart, but Terrain3D takes ${SPACINGS.join(' to ')} m, so only the mesh can be used. Change targets.godot.resolution.`,
      'target-limit',
    );
  }
  if (samples > MOST_REGIONS * regionSize)
    session.warn(
      `godot: Terrain3D will take only ${MOST_REGIONS} of the ${samples / regionSize} tiles along a side. Raise --tile, up to 2048.`,
      'target-limit',
    );

  const error = options.error ?? defaultError(spacing);
  const { parts, folders, triangles, water } = await (tiler
    ? writeTiled(exportContext, tiler, tileJob, targetGrid, [regionSize, regionSize], error)
    : writeWhole(exportContext, targetGrid, regionSize, error));
  const maps = parts.map((part) => ({
    corner: [part.column, part.row],
    samples: mapSamples(targetGrid, part, regionSize),
  }));
  await writeCommonFiles(
    { ...exportContext, size: sizeOfGrid(targetGrid) },
    godotFrame(targetGrid),
    water,
    { folders, samples: [columns, rows], spacing, error, triangles, terrain3d: { regionSize, maps } },
    { error, triangles, spacing, regionSize, samples: maps[0].samples.join(' × ') },
    { lacksRamps: 'Terrain3D, though not of world.tscn,' },
  );
}

export const godot = defineTarget({
  id: 'godot',
  title: 'Godot',
  description: 'A scene, and Terrain3D maps.',
  asset: 'A mesh or a scene, such as res://trees/oak.glb.',
  parameters: z.strictObject({ resolution: targetResolution, error: meshError }),
  cost: { microseconds: 1.2, bytes: 13, mostUntiled: 4096 },
  tileJob,
  write: writeGodot,
});
