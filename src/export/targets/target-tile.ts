// One tile of a target in a tiled build: its ground, paint and instances, by that engine's rule for edges.
import * as z from 'zod';
import type { Codecs } from '../../core/host.js';
import { PAINT_LAYERS } from '../../core/paint-layers.js';
import type { Size } from '../../core/window.js';
import { bytesOf } from '../../formats/bytes.js';
import { encodePng, encodePngStrip } from '../../formats/png-writer.js';
import { MAX_ASSETS } from '../../scatter/catalogue.js';
import type { Bounds } from '../../scatter/clearings.js';
import { MemoryOutput } from '../memory-output.js';
import { type Output, writeOutput } from '../output.js';
import { threadPlacer } from '../thread-placer.js';
import { TILE_NAME, type TileContext, type TileJob, type TileResult } from '../tiling.js';
import { frameOf } from './frames.js';
import { groupInstances, type Roster } from './grouping.js';
import { type Seated, writeInstances, writeInstanceTable } from './instance-files.js';
import { interleave, samplePart } from './sample-part.js';
import { extentOf, type Part, type Sheet } from './sheet.js';
import { COLOUR, GREY } from './sheet-files.js';
import { decodedSurface, encodeHeights, fitted, seat, sixteenBits, southFirst } from './surface.js';
import { controlWords, writeTerrain3d } from './terrain3d.js';

const index = z.int().min(0).max(200_000);
const side = z.int().min(2).max(4400);
const spacing = z.number().positive();
/** What the tiles of every target are given. */
export const TILE_PARAMS = {
  name: z.string().regex(TILE_NAME),
  sheet: z.strictObject({ columns: index, rows: index, spacing: z.tuple([spacing, spacing]).readonly() }),
  roster: z
    .array(z.tuple([index, z.int().min(0).max(255)]).readonly())
    .max(MAX_ASSETS)
    .readonly(),
};
const paramsSchema = z.strictObject({
  ...TILE_PARAMS,
  target: z.enum(['unreal', 'unity', 'godot', 'gltf']),
  part: z.strictObject({ column: index, row: index, columns: side, rows: side }),
  /** From one tile to the next. */
  step: z.tuple([side, side]).readonly(),
  error: z.number().min(0),
});

export type TargetTile = z.output<typeof paramsSchema>;

/** The ground whose instances are this part's. Parts on the rim take all that lies beyond it. */
export function boundsOfPart(sheet: Sheet, { column, row, columns, rows }: Part, size: Size): Bounds {
  const [across, down] = sheet.spacing;
  const east =
    column + columns === sheet.columns ? Math.max(size[0], extentOf(sheet)[0]) : (column + columns - 1) * across;
  const north = row === 0 ? Math.max(size[1], extentOf(sheet)[1]) : (sheet.rows - 1 - row) * down;
  return [column * across, (sheet.rows - row - rows) * down, east, north];
}

/** A part's instances, not yet seated. */
export function instancesOn({ terrain, cuts, size }: TileContext, sheet: Sheet, part: Part, roster: Roster): Seated {
  const { rules } = terrain.scatter;
  const [west, south, east, north] = boundsOfPart(sheet, part, size);
  const classes = new Set(roster.flatMap(([asset, meshes]) => (meshes > 0 ? [rules.assets[asset].class] : [])));
  const placed = threadPlacer(terrain).place(
    [west, south, Math.min(east, size[0]), Math.min(north, size[1])],
    cuts.map((cut, kind) => (classes.has(kind) ? cut : 0)),
  );
  const grouped = groupInstances([placed], rules, roster, size);
  return { ...grouped, z: new Float32Array(grouped.x.length) };
}

/** Its facts are the triangles of its mesh. */
export const targetTileJob: TileJob<TargetTile, number> = {
  name: 'target',
  params: paramsSchema,
  facts: z.int().min(0),
  async run(context, params, codecs: Codecs): Promise<TileResult<number>> {
    const { terrain, size } = context;
    const { target, name, sheet, part, step, roster, error } = params;
    const root = new MemoryOutput();
    const output: Output = { create: (file) => root.create(`${name}/${file}`) };
    const { heights, layers, colours } = samplePart(terrain, sheet, part);
    const coding = sixteenBits(terrain.heightRange);
    const codes = encodeHeights(heights, coding);
    const frame = frameOf(target, target === 'godot' ? extentOf(sheet) : size);
    const [west, south] = boundsOfPart(sheet, part, size);
    const seated = instancesOn(context, sheet, part, roster);
    seat(seated, sheet, part, decodedSurface(part, codes, coding));
    let triangles = 0;

    if (target === 'unreal') {
      // Its importer finds a map's tiles by their names, and lays them side by side with no shared edge.
      const png = (values: Uint8Array | Uint16Array, depth: 8 | 16): Uint8Array =>
        encodePng(fitted(values, part, step), { columns: step[0], rows: step[1], channels: 1, depth }, codecs);
      await writeOutput(root, `height/height_${name}.png`, png(codes, 16));
      for (const [i, layer] of PAINT_LAYERS.entries())
        await writeOutput(root, `layers/${layer}/${layer}_${name}.png`, png(layers[i], 8));
      await writeInstanceTable(output, seated, frame);
    } else {
      for (const [i, layer] of PAINT_LAYERS.entries())
        await writeOutput(output, `layers/${layer}.png`, encodePng(layers[i], { ...part, ...GREY }, codecs));
      if (target === 'unity') await writeOutput(output, 'height.raw', bytesOf(southFirst(codes, part.columns)));
      if (target === 'godot')
        await writeTerrain3d(output, sheet, part, step[0], { codes, control: controlWords(layers), instances: seated });
      if (target !== 'unity') {
        const { groundGlb } = await import('./ground-glb.js');
        const colour = [encodePngStrip(interleave(colours()), { ...part, ...COLOUR }, codecs)];
        const mesh = { sheet: { ...sheet, ...part }, metres: heights, colour, error, isTile: true };
        const file = { position: frame.place(west, south, 0), hasCollision: target === 'godot' };
        const ground = await groundGlb({ ...mesh, ...file }, codecs);
        await writeOutput(output, 'ground.glb', ground.glb);
        seat(seated, sheet, part, ground.surface);
        triangles = ground.triangles;
      }
      await writeInstances(output, seated, frame);
    }
    return { files: [...root.files].map(([file, bytes]) => ({ name: `${target}/${file}`, bytes })), facts: triangles };
  },
};
