import * as z from 'zod';
import type { Size } from '../../core/window.js';
import { bytesOf } from '../../formats/bytes.js';
import { writeOutput } from '../output.js';
import { type Delivery, nearest, noteResize, noteStep } from './delivery.js';
import { Dressing } from './dressing.js';
import { metricFrame } from './frames.js';
import { safeNames } from './grouping.js';
import { writeInstances } from './instance-files.js';
import { rounded, writeKit } from './kit.js';
import { passSpacing, type Sheet, sheetOver } from './sheet.js';
import { writeSheet } from './sheet-files.js';
import { decodedSurface, sixteenBits, southFirst } from './surface.js';
import { defineTarget, targetResolution } from './target.js';
import { targetTileJob, writeTileLayers } from './target-tile.js';
import { noteTileSize, writeTiled } from './tiled.js';
import type { Water } from './water-mesh.js';

const RESOLUTIONS = [33, 65, 129, 257, 513, 1025, 2049, 4097];
/** A terrain drops the lowest bit of the file's 16. */
const HEIGHT_BITS = 15;
const FRAME = metricFrame('X east, Y up, Z north; the origin is the south-west corner', -1, (x, y, z) => [x, z, y]);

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
  delivery: Delivery,
  sheet: Sheet,
  resolution: number,
  folders: readonly string[],
): Promise<{ water: Water; folders: string[] }> {
  const { terrain, output } = delivery;
  const dressing = new Dressing(terrain.waters.rivers, delivery.stock.flora, sheet);
  const cells = resolution - 1;
  const across = (sheet.columns - 1) / cells;
  for (const [index, folder] of folders.entries()) {
    const part = {
      column: (index % across) * cells,
      row: Math.floor(index / across) * cells,
      columns: resolution,
      rows: resolution,
    };
    const span = [index / folders.length, (index + 1) / folders.length] as const;
    const { codes, pools } = await writeSheet(delivery, sheet, part, { codes: true }, folder, span);
    await writeOutput(output, `${folder}height.raw`, bytesOf(southFirst(codes, resolution)));
    dressing.add(part, decodedSurface(part, codes, sixteenBits(terrain.heightRange)), pools);
  }
  await writeInstances(output, dressing.instances, FRAME);
  return { water: dressing, folders: [''] };
}

async function writeUnity(delivery: Delivery): Promise<void> {
  const { size, terrain, output, plan, tiler } = delivery;
  const { resolution, counts } = terrainsFor(size, delivery.resolution, tiler?.cells);
  const [across, down] = counts;
  const cells = resolution - 1;
  const sheet = sheetOver(size, across * cells + 1, down * cells + 1);
  const rule = 'a terrain has 2^n + 1 samples a side, from 33 to 4097';
  noteResize(delivery, Math.max(sheet.columns, sheet.rows), rule);
  noteStep(delivery, passSpacing(sheet), HEIGHT_BITS);
  if (tiler) noteTileSize(delivery, tiler, cells, rule);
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
    ? writeTiled(delivery, tiler, tileJob, sheet, [cells, cells])
    : writeWhole(
        delivery,
        sheet,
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
  await writeKit(
    delivery,
    FRAME,
    water,
    { folders, resolution, position: [0, coding.low, 0], size: sides, terrains },
    {
      resolution,
      terrains: `${across} × ${down}`,
      width: rounded(sides[0]),
      height: rounded(sides[1]),
      length: rounded(sides[2]),
      step: (200 * coding.step).toPrecision(2),
    },
    { hasSmoothness: true },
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
  write: (_, delivery) => writeUnity(delivery),
});
