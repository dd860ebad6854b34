// The instances and ground cover that every target shares.
import type { Codecs } from '../../core/host.js';
import type { Job, Pool } from '../../core/pool.js';
import { joinBytes } from '../../core/portable-codecs.js';
import { type Size, stripsOf, type Window, windowOver } from '../../core/window.js';
import { encodePngStrip, GREY, type PngStrip, pngHead, pngTail } from '../../formats/png-writer.js';
import { densityMaps, peakDensities } from '../../scatter/density.js';
import type { Instances } from '../../scatter/instances.js';
import type { Plan } from '../../world/plan/plan.js';
import { type Asset, assetOf } from '../../world/population.js';
import type { Terrain } from '../../world/terrain.js';
import { threadPlacer } from '../thread-placer.js';
import { type Grouped, groupInstances, type MeshCounts } from './grouping.js';

/** An asset that the world holds, as instances or as ground cover. */
export interface Plant extends Asset {
  /** Safe as the name of a file, a node or an engine's asset. */
  readonly id: string;
  readonly count: number;
  /** A PNG over the whole world, in which 255 is `peak` instances a hectare. */
  readonly cover?: { readonly png: Uint8Array; readonly peak: number };
}

/** In a tiled build it holds no instances: each tile places its own. */
export interface TargetPlants extends Grouped {
  readonly plants: readonly Plant[];
  readonly roster: MeshCounts;
}

const COVER_SAMPLES = 1024;
const COVER_ROWS = 128;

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

export interface InstanceCounts {
  /** The instances of each asset. */
  readonly counts: readonly number[];
  /** All that stand, from the north; none in a tiled build. */
  readonly batches: readonly Instances[];
}

export async function gatherPlants(
  plan: Plan,
  terrain: Terrain,
  size: Size,
  { counts, batches }: InstanceCounts,
  pool: Pool,
): Promise<TargetPlants> {
  const covers = await coverOf(plan, terrain, size, pool);
  const present = covers.flatMap((cover, index) => {
    const asset = assetOf(plan, index);
    // Its map stands for ground cover, so none of that is placed.
    const count = asset.groundCover ? 0 : counts[index];
    return count > 0 || cover ? [{ ...asset, index, count, cover }] : [];
  });
  const roster = present.map(
    ({ index, count, variants }) => [index, count > 0 ? Math.max(1, variants.length) : 0] as const,
  );
  const grouped = groupInstances(batches, terrain.scatter.rules, roster, size);
  return { ...grouped, roster, plants: present.map((plant, i) => ({ ...plant, id: grouped.ids[i] })) };
}
