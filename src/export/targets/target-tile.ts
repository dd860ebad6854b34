// One tile of a target in a tiled build: its ground, paint and instances, by that engine's rule for edges.
import * as z from 'zod';
import type { Box } from '../../core/geometry.js';
import type { Codecs } from '../../core/host.js';
import type { Size } from '../../core/window.js';
import { COLOUR, encodePng, encodePngStrip, GREY } from '../../formats/png-writer.js';
import type { Region } from '../../formats/raster.js';
import { layerFiles } from '../../materials/paint-layers.js';
import { MAX_ASSETS } from '../../scatter/catalogue.js';
import { MemoryOutput } from '../memory-output.js';
import { type Output, writeOutput } from '../output.js';
import { threadPlacer } from '../thread-placer.js';
import { TILE_NAME, type TileContext, type TileJob, type TileResult } from '../tiling.js';
import type { EngineAxes } from './engine-axes.js';
import { groupInstances, type MeshCounts } from './grouping.js';
import { type Seated, writeInstances } from './instance-files.js';
import { interleave, samplePart } from './sample-part.js';
import { decodedSurface, drape, encodeHeights, sixteenBits } from './surface.js';
import { sizeOfGrid, type TargetGrid } from './target-grid.js';

const index = z.int().min(0).max(200_000);
const side = z.int().min(2).max(4400);
const spacing = z.number().positive();
/** What the tiles of every target are given. */
export const TILE_PARAMS = {
  name: z.string().regex(TILE_NAME),
  targetGrid: z.strictObject({ columns: index, rows: index, spacing: z.tuple([spacing, spacing]).readonly() }),
  roster: z
    .array(z.tuple([index, z.int().min(0).max(255)]).readonly())
    .max(MAX_ASSETS)
    .readonly(),
};
const paramsSchema = z.strictObject({
  ...TILE_PARAMS,
  part: z.strictObject({ column: index, row: index, columns: side, rows: side }),
  /** From one tile to the next. */
  step: z.tuple([side, side]).readonly(),
  error: z.number().min(0),
});

export type TargetTile = z.output<typeof paramsSchema>;

/** The ground whose instances are this part's. Parts on the rim take all that lies beyond it. */
export function boxOfPart(targetGrid: TargetGrid, { column, row, columns, rows }: Region, size: Size): Box {
  const [across, down] = targetGrid.spacing;
  const east =
    column + columns === targetGrid.columns
      ? Math.max(size[0], sizeOfGrid(targetGrid)[0])
      : (column + columns - 1) * across;
  const north = row === 0 ? Math.max(size[1], sizeOfGrid(targetGrid)[1]) : (targetGrid.rows - 1 - row) * down;
  return [column * across, (targetGrid.rows - row - rows) * down, east, north];
}

/** A part's instances, not yet seated. */
export function instancesOn(
  { terrain, cuts, size }: TileContext,
  targetGrid: TargetGrid,
  part: Region,
  roster: MeshCounts,
): Seated {
  const { rules } = terrain.scatter;
  const [west, south, east, north] = boxOfPart(targetGrid, part, size);
  const classes = new Set(roster.flatMap(([asset, meshes]) => (meshes > 0 ? [rules.assets[asset].class] : [])));
  const placed = threadPlacer(terrain).place(
    [west, south, Math.min(east, size[0]), Math.min(north, size[1])],
    cuts.map((cut, kind) => (classes.has(kind) ? cut : 0)),
  );
  const grouped = groupInstances([placed], rules, roster, size);
  return { ...grouped, z: new Float32Array(grouped.x.length) };
}

/** A tile that is sampled, for its target to write. */
export interface SampledTile extends TargetTile {
  /** The extent that is written. */
  readonly size: Size;
  readonly samples: ReturnType<typeof samplePart>;
  /** The names of its layers' files. */
  readonly materials: readonly string[];
  /** The heights in 16 bits, and the instances seated on those. */
  readonly codes: Uint16Array;
  readonly seated: Seated;
  /** The target's folder, and the tile's own in it. */
  readonly root: Output;
  readonly output: Output;
  readonly codecs: Codecs;
}

export async function writeTileLayers({ output, samples, materials, part, codecs }: SampledTile): Promise<void> {
  for (const [i, layer] of materials.entries())
    await writeOutput(output, `layers/${layer}.png`, encodePng(samples.layers[i], { ...part, ...GREY }, codecs));
}

/** Writes a tile's mesh and the instances on it, and gives its triangles. */
export async function writeTileMesh(tile: SampledTile, frame: EngineAxes, hasCollision: boolean): Promise<number> {
  const { targetGrid, part, size, samples, error, seated, output, codecs } = tile;
  const { groundGlb } = await import('./ground-glb.js');
  const [west, south] = boxOfPart(targetGrid, part, size);
  const colour = [encodePngStrip(interleave(samples.colours()), { ...part, ...COLOUR }, codecs)];
  const rough = samples.roughness();
  const roughness = rough ? [encodePngStrip(rough, { ...part, ...GREY }, codecs)] : [];
  const mesh = {
    targetGrid: { ...targetGrid, ...part },
    metres: samples.heights,
    colour,
    roughness,
    error,
    isTile: true,
  };
  const ground = await groundGlb({ ...mesh, position: frame.place(west, south, 0), hasCollision }, codecs);
  await writeOutput(output, 'ground.glb', ground.glb);
  drape(seated, targetGrid, part, ground.surface);
  await writeInstances(output, seated, frame);
  return ground.triangles;
}

/** The job that makes a target's tiles with `write`, which gives the triangles of a tile's mesh. Those are its facts. */
export function targetTileJob(
  target: string,
  write: (tile: SampledTile) => Promise<number>,
): TileJob<TargetTile, number> {
  return {
    name: target,
    params: paramsSchema,
    facts: z.int().min(0),
    async run(context, params, codecs: Codecs): Promise<TileResult<number>> {
      const { terrain, size } = context;
      const { name, targetGrid, part, roster } = params;
      const root = new MemoryOutput();
      const output: Output = { create: (file) => root.create(`${name}/${file}`) };
      const samples = samplePart(terrain, targetGrid, part);
      const coding = sixteenBits(terrain.heightRange);
      const codes = encodeHeights(samples.heights, coding);
      const seated = instancesOn(context, targetGrid, part, roster);
      drape(seated, targetGrid, part, decodedSurface(part, codes, coding));
      const facts = await write({
        ...params,
        size,
        samples,
        materials: layerFiles(terrain.materials),
        codes,
        seated,
        root,
        output,
        codecs,
      });
      return { files: [...root.files].map(([file, bytes]) => ({ name: `${target}/${file}`, bytes })), facts };
    },
  };
}
