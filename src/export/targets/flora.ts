// The instances and ground cover that every target shares.
import { fileNames } from '../../core/file-names.js';
import type { Codecs } from '../../core/host.js';
import type { Job, Pool } from '../../core/pool.js';
import { joinBytes } from '../../core/portable-codecs.js';
import { type Size, stripsOf, type Window, windowOver } from '../../core/window.js';
import { encodePngStrip, type PngStrip, pngHead, pngTail } from '../../formats/png-writer.js';
import type { Bounds } from '../../scatter/clearings.js';
import { densityMaps, peakDensities } from '../../scatter/density.js';
import type { Instances } from '../../scatter/instances.js';
import type { Cuts } from '../../scatter/placer.js';
import type { Plan } from '../../world/plan.js';
import { type Asset, assetOf } from '../../world/population.js';
import type { Terrain } from '../../world/world-pass.js';
import { threadPlacer } from '../thread-placer.js';
import type { Spots } from './surface.js';

/** An asset that the world holds, as instances or as ground cover. */
export interface Plant extends Asset {
  /** Safe as the name of a file, a node or an engine's asset. */
  readonly id: string;
  readonly count: number;
  /** A PNG over the whole world, in which 255 is `peak` instances a hectare. */
  readonly cover?: { readonly png: Uint8Array; readonly peak: number };
}

/** A run of instances with one mesh in one cell, counted from the world's south-west corner. */
export interface Group {
  readonly cell: readonly [number, number];
  readonly plant: number;
  readonly variant: number;
  readonly first: number;
  readonly count: number;
}

/** Instances in the order of their groups. Each target seats them on its own ground. */
export interface Flora extends Required<Omit<Spots, 'z'>> {
  readonly plants: readonly Plant[];
  readonly cellSize: number;
  readonly groups: readonly Group[];
  readonly yaw: Float32Array;
  readonly scale: Float32Array;
}

const GREY = { channels: 1, depth: 8 } as const;
const COVER_SAMPLES = 1024;
const COVER_ROWS = 128;
const BANDS = 8;
const [CELLS_A_SIDE, LEAST_CELL] = [32, 64];

/** For each asset, its map among those of the ground cover, or -1; and the most that each map may hold. */
function coverMaps({ scatter: { rules } }: Terrain): { mapOf: number[]; peaks: number[] } {
  let count = 0;
  const mapOf = rules.assets.map((asset) => (rules.classes[asset.class].groundCover ? count++ : -1));
  return { mapOf, peaks: peakDensities(rules, mapOf, count) };
}

export const coverJob: Job<{ terrain: Terrain; strip: Window }, (PngStrip & { isBare: boolean })[]> = {
  name: 'cover',
  run({ terrain, strip }, codecs: Codecs): (PngStrip & { isBare: boolean })[] {
    const { mapOf, peaks } = coverMaps(terrain);
    return densityMaps(threadPlacer(terrain), strip, mapOf, peaks.length).map((densities, map) => {
      const bytes = new Uint8Array(densities.length);
      const gain = 255 / peaks[map];
      let any = 0;
      for (let i = 0; i < bytes.length; i++) {
        bytes[i] = gain * densities[i] + 0.5;
        any |= bytes[i];
      }
      return { ...encodePngStrip(bytes, { ...strip, ...GREY }, codecs), isBare: any === 0 };
    });
  },
};

async function coverOf(plan: Plan, terrain: Terrain, size: Size, pool: Pool): Promise<Plant['cover'][]> {
  const { mapOf, peaks } = coverMaps(terrain);
  // Engines make mipmaps only of sides that are powers of two.
  let samples = COVER_SAMPLES;
  while (samples >= 2 * (plan.recipe.simulation - 1)) samples /= 2;
  const window = windowOver(size, samples);
  const requests = peaks.length > 0 ? stripsOf(window, COVER_ROWS).map((strip) => ({ terrain, strip })) : [];
  const strips = await Promise.all(requests.map((request) => pool.run(coverJob, request)));
  return mapOf.map((map) => {
    if (map < 0 || strips.every((maps) => maps[map].isBare)) return undefined;
    const own = strips.map((maps) => maps[map]);
    const png = joinBytes([pngHead({ ...window, ...GREY }), ...own.map(({ bytes }) => bytes), pngTail(own)]);
    return { png, peak: peaks[map] };
  });
}

export const placeJob: Job<{ terrain: Terrain; bounds: Bounds; cuts: Cuts }, Instances> = {
  name: 'place',
  run: ({ terrain, bounds, cuts }) => threadPlacer(terrain).place(bounds, cuts),
};

/** Ground cover is left out, as its maps stand for it. */
function placeAll(terrain: Terrain, [width, height]: Size, budgeted: Cuts, pool: Pool): Promise<Instances[]> {
  const cuts = terrain.scatter.rules.classes.map(({ groundCover }, kind) => (groundCover ? 0 : budgeted[kind]));
  const edge = (band: number): number => (height * (BANDS - band)) / BANDS;
  return Promise.all(
    Array.from({ length: BANDS }, (_, band) =>
      pool.run(placeJob, { terrain, cuts, bounds: [0, edge(band + 1), width, edge(band)] }),
    ),
  );
}

export async function gatherFlora(plan: Plan, terrain: Terrain, size: Size, cuts: Cuts, pool: Pool): Promise<Flora> {
  const assets = plan.scatter.assets.map((_, index) => assetOf(plan, index));
  const [batches, covers] = await Promise.all([
    placeAll(terrain, size, cuts, pool),
    coverOf(plan, terrain, size, pool),
  ]);
  const cellSize = Math.max(LEAST_CELL, Math.max(...size) / CELLS_A_SIDE);
  const variants = Math.max(1, ...assets.map((asset) => asset.variants.length));
  const meshes = assets.length * variants;
  const cellOf = (metres: number): number => Math.min(CELLS_A_SIDE - 1, Math.floor(metres / cellSize));
  const visitAll = (visit: (batch: Instances, i: number, key: number) => void): void => {
    for (const batch of batches) {
      for (let i = 0; i < batch.count; i++) {
        const { kind } = assets[batch.asset[i]];
        const mesh = batch.asset[i] * variants + (kind === 'species' ? batch.variant[i] : 0);
        visit(batch, i, (cellOf(batch.y[i]) * CELLS_A_SIDE + cellOf(batch.x[i])) * meshes + mesh);
      }
    }
  };

  const next = new Int32Array(CELLS_A_SIDE * CELLS_A_SIDE * meshes);
  const counts = assets.map(() => 0);
  visitAll((batch, i, key) => {
    next[key]++;
    counts[batch.asset[i]]++;
  });
  const present = assets.flatMap((_, index) => (counts[index] > 0 || covers[index] ? [index] : []));
  const groups: Group[] = [];
  let total = 0;
  for (let key = 0; key < next.length; key++) {
    const count = next[key];
    if (count === 0) continue;
    const cell = Math.floor(key / meshes);
    const plant = present.indexOf(Math.floor((key % meshes) / variants));
    const place = [cell % CELLS_A_SIDE, Math.floor(cell / CELLS_A_SIDE)] as const;
    groups.push({ cell: place, plant, variant: key % variants, first: total, count });
    next[key] = total;
    total += count;
  }
  const [x, y] = [0, 1].map(() => new Float64Array(total));
  const [yaw, scale, footprints] = [0, 1, 2].map(() => new Float32Array(total));
  visitAll((batch, i, key) => {
    const to = next[key]++;
    x[to] = batch.x[i];
    y[to] = batch.y[i];
    yaw[to] = batch.yaw[i];
    scale[to] = batch.scale[i];
    footprints[to] = assets[batch.asset[i]].footprint * batch.scale[i];
  });
  const ids = safeNames(assets.map(({ name }) => name));
  const plants = present.map((index) => ({
    ...assets[index],
    id: ids[index],
    count: counts[index],
    cover: covers[index],
  }));
  return { plants, cellSize, groups, x, y, yaw, scale, footprints };
}

/** Distinct names of lower-case letters, digits and `_` only. */
export function safeNames(names: readonly string[]): string[] {
  return fileNames(fileNames(names).map((name) => name.replaceAll('-', '_')));
}
