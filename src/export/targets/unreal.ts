import * as z from 'zod';
import { InputError } from '../../core/errors.js';
import type { Size } from '../../core/window.js';
import { bytesOf } from '../../formats/bytes.js';
import { encodePng } from '../../formats/png-writer.js';
import { wholeOf } from '../../formats/raster.js';
import { writeOutput } from '../output.js';
import { writeCommonFiles } from './common-files.js';
import { Draper } from './draper.js';
import type { EngineAxes } from './engine-axes.js';
import { defineTarget, type ExportContext, nearest, noteResize, noteStep } from './export-context.js';
import { writeGridRasters } from './grid-files.js';
import { writeInstanceTable } from './instance-files.js';
import { decodedSurface, fitted, sixteenBits } from './surface.js';
import { targetResolution } from './target.js';
import { passSpacing, type TargetGrid, targetGridOver } from './target-grid.js';
import { targetTileJob } from './target-tile.js';
import { MOST_TILE_CELLS, noteTileSize, writeTiled } from './tiled.js';
import type { TargetWater } from './water-mesh.js';

export interface UnrealLandscape {
  readonly sectionQuads: number;
  /** On each side of a component. */
  readonly sections: 1 | 2;
  /** East-west and north-south. */
  readonly components: readonly [number, number];
}

/** Epic advises at most 32 x 32 components. */
const MOST_COMPONENTS = 32;
const SECTION_QUADS = [63, 127, 255, 31, 15, 7];

/** The sizes in Epic's table, and those between them with the same sections. */
function advisedSizes(): number[] {
  const counts = Array.from({ length: MOST_COMPONENTS }, (_, i) => i + 1);
  return counts.flatMap((count) => [63 * count + 1, 126 * count + 1, ...(count > 16 ? [254 * count + 1] : [])]);
}

/** A resolution that a landscape can have is kept; any other moves to the nearest that Epic's advice allows. */
export function landscapeFor(size: Size, resolution: number): UnrealLandscape {
  const layouts = SECTION_QUADS.flatMap((sectionQuads) =>
    ([2, 1] as const).map((sections) => ({ sectionQuads, sections })),
  );
  const fitting = (samples: number): typeof layouts =>
    layouts.filter(({ sectionQuads, sections }) => {
      const count = (samples - 1) / (sectionQuads * sections);
      return Number.isInteger(count) && count <= MOST_COMPONENTS;
    });
  const samples = fitting(resolution).length > 0 ? resolution : nearest(advisedSizes(), resolution);
  const options = fitting(samples).map((layout) => {
    const exact = size.map(
      (side) => ((samples - 1) * side) / Math.max(...size) / (layout.sectionQuads * layout.sections),
    );
    const [across, down] = exact.map((count) => Math.max(1, Math.round(count)));
    return {
      ...layout,
      components: [across, down] as const,
      stretch: Math.abs((across / exact[0]) * (down / exact[1]) - 1),
    };
  });
  const { stretch: _, ...best } =
    options.find(({ stretch }) => stretch < 0.05) ?? options.reduce((a, b) => (b.stretch < a.stretch ? b : a));
  return best;
}

/** Tiles are equal and share no edge, yet together they must make whole components. Gives each tile's samples too. */
export function tiledLandscapeFor(
  size: Size,
  resolution: number,
  cells: number,
): UnrealLandscape & { tile: readonly [number, number] } {
  const wanted = size.map((side) => Math.max(8, ((resolution - 1) * side) / Math.max(...size)));
  const counts = wanted.map((samples) => Math.ceil(samples / Math.min(cells, MOST_TILE_CELLS)));
  const options = [255, 127, 63, 31, 15, 7].flatMap((sectionQuads) => {
    const sides = wanted.map((samples, axis) => {
      const first = Math.max(3, Math.round(samples / counts[axis] - sectionQuads / 2));
      const near = Array.from({ length: sectionQuads }, (_, i) => first + i);
      return near.find((side) => (side * counts[axis] - 1) % sectionQuads === 0) ?? Number.NaN;
    });
    const [across, down] = sides.map((side, axis) => (side * counts[axis] - 1) / sectionQuads);
    const miss = Math.max(...sides.map((side, axis) => Math.abs((side * counts[axis]) / wanted[axis] - 1)));
    const landscape = { sectionQuads, sections: 1, components: [across, down], tile: [sides[0], sides[1]] } as const;
    return Number.isNaN(miss) ? [] : [{ landscape, miss }];
  });
  if (options.length === 0)
    throw new InputError(`unreal: ${counts.join(' x ')} equal tiles make no valid landscape. Change --tile a little.`);
  // Large sections keep the components few.
  return (options.find(({ miss }) => miss < 0.07) ?? options.reduce((a, b) => (b.miss < a.miss ? b : a))).landscape;
}

function frameOf([, north]: Size): EngineAxes {
  return {
    description: 'centimetres; X east, Y south, Z up; the origin is the north-west corner',
    unitsPerMetre: 100,
    turn: -1,
    place: (x, y, z) => [100 * x, 100 * (north - y), 100 * z],
  };
}

/** The importer takes x, y, u or v before a digit for a tile's number, wherever it stands in a name. */
function untiled(name: string): string {
  return name.replace(/([xyuv])(\d)/gi, '$1_$2');
}

// Its importer finds a map's tiles by their names, and lays them side by side with no shared edge.
const tileJob = targetTileJob(
  'unreal',
  async ({ name, part, step, size, samples, materials, codes, seated, root, output, codecs }) => {
    const png = (values: Uint8Array | Uint16Array, depth: 8 | 16): Uint8Array =>
      encodePng(fitted(values, part, step), { columns: step[0], rows: step[1], channels: 1, depth }, codecs);
    await writeOutput(root, `height/height_${name}.png`, png(codes, 16));
    for (const [i, layer] of materials.entries())
      await writeOutput(root, `layers/${layer}/${untiled(layer)}_${name}.png`, png(samples.layers[i], 8));
    await writeInstanceTable(output, seated, frameOf(size));
    return 0;
  },
);

async function writeWhole(
  exportContext: ExportContext,
  targetGrid: TargetGrid,
): Promise<{ water: TargetWater; folders: string[] }> {
  const { terrain, output, size } = exportContext;
  const { codes, pools } = await writeGridRasters(exportContext, targetGrid, wholeOf(targetGrid), {
    codes: true,
    heightPng: true,
  });
  await writeOutput(output, 'height.r16', bytesOf(codes));
  const draper = new Draper(terrain.waters.rivers, exportContext.sharedAssets.flora, targetGrid);
  draper.add(wholeOf(targetGrid), decodedSurface(wholeOf(targetGrid), codes, sixteenBits(terrain.heightRange)), pools);
  await writeInstanceTable(output, draper.instances, frameOf(size));
  return { water: draper, folders: [''] };
}

async function writeUnreal(exportContext: ExportContext): Promise<void> {
  const { size, terrain, tiler } = exportContext;
  const tiled = tiler && tiledLandscapeFor(size, exportContext.resolution, tiler.cells);
  const landscape = tiled ?? landscapeFor(size, exportContext.resolution);
  const { sectionQuads, sections, components } = landscape;
  const [columns, rows] = components.map((count) => count * sections * sectionQuads + 1);
  const targetGrid = targetGridOver(size, columns, rows);
  noteResize(
    exportContext,
    size[0] >= size[1] ? columns : rows,
    `a landscape has whole components${tiler ? '' : ', at most 32 to a side'}`,
  );
  noteStep(exportContext, passSpacing(targetGrid));
  if (tiled) noteTileSize(exportContext, tiler, Math.max(...tiled.tile), 'equal tiles must add up to whole components');
  const { water, folders } = await (tiled
    ? writeTiled(exportContext, tiler, tileJob, targetGrid, tiled.tile)
    : writeWhole(exportContext, targetGrid));
  const coding = sixteenBits(terrain.heightRange);

  // A code is (code - 32768) / 128 times the Z scale above the actor. Six decimals are all that the editor shows.
  const typed = (value: number): number => Number(value.toFixed(6));
  const scale = [100 * targetGrid.spacing[0], 100 * targetGrid.spacing[1], 100 * 128 * coding.step].map(typed);
  const location = [0, 0, typed(100 * coding.low + 256 * scale[2])];
  const centre = [typed(50 * size[0]), typed(50 * size[1]), location[2]];
  const listed = (values: number[]): string => values.map((value, axis) => `${'XYZ'[axis]} ${value}`).join(', ');
  await writeCommonFiles(
    exportContext,
    frameOf(size),
    water,
    { folders, samples: [columns, rows], location, scale, centre, ...landscape },
    {
      samples: `${columns} × ${rows}`,
      location: listed(location),
      scale: listed(scale),
      centre: listed(centre),
      sectionQuads,
      sections,
      components: components.join(' × '),
      step: (100 * coding.step).toPrecision(2),
    },
    { lacksRamps: 'a landscape' },
  );
}

export const unreal = defineTarget({
  id: 'unreal',
  title: 'Unreal',
  description: 'A landscape and its foliage.',
  asset: 'A static mesh, such as /Game/Trees/SM_Oak.',
  parameters: z.strictObject({ resolution: targetResolution }),
  cost: { microseconds: 0.8, bytes: 2.7, mostUntiled: 8129 },
  tileJob,
  write: (_, exportContext) => writeUnreal(exportContext),
});
