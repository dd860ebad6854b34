import { didYouMean, InputError } from '../../core/errors.js';
import { lerp } from '../../core/maths.js';
import type { Job } from '../../core/pool.js';
import { type Size, sizeOf, windowOver } from '../../core/window.js';
import { findName } from '../../scatter/catalogue.js';
import type { Plan } from '../../world/plan.js';
import type { Session } from '../../world/session.js';
import type { Target } from '../../world/targets-schema.js';
import type { Terrain } from '../../world/terrain.js';
import type { Output } from '../output.js';
import type { Tiler } from '../tiling.js';
import type { Delivery } from './delivery.js';
import { type Census, coverJob, gatherFlora } from './flora.js';
import { placeOnGlobe } from './globe.js';
import { groundGlbJob, worldGlbJob } from './mesh-jobs.js';
import { plantFileJob } from './plant-meshes.js';
import { sheetJob } from './sheet-files.js';
import { Stock, textureJob } from './stock.js';
import { joinedTileJob, parentTileJob, tileJob } from './tile-pyramid.js';
import { waterLookJob } from './water-look.js';

export const TARGET_JOBS: readonly Job<never, unknown>[] = [
  sheetJob,
  coverJob,
  plantFileJob,
  textureJob,
  waterLookJob,
  groundGlbJob,
  worldGlbJob,
  tileJob,
  parentTileJob,
  joinedTileJob,
];

/** Gathering the stock takes about as long as a target's ground at this resolution. */
const STOCK_RESOLUTION = 4097;
/** Of the stock's time, what comes before the plants are grown. */
const FLORA_SHARE = 0.3;

/** Loaded on first use, so that a plain build does not pay for glTF's libraries. */
const WRITERS: Record<Target, () => Promise<(delivery: Delivery) => Promise<void>>> = {
  unreal: async () => (await import('./unreal.js')).writeUnreal,
  unity: async () => (await import('./unity.js')).writeUnity,
  godot: async () => (await import('./godot.js')).writeGodot,
  gltf: async () => (await import('./gltf.js')).writeGltf,
  tiles: async () => (await import('./tiles.js')).writeTiles,
};

function extentWritten({ recipe }: Plan): Size {
  return sizeOf(windowOver(recipe.size, recipe.resolution));
}

/** Refuses, before any work, what the recipe alone shows that these targets cannot hold. */
export function checkTargets(plan: Plan, targets: readonly Target[]): void {
  const { recipe, scatter } = plan;
  const names = scatter.assets.map(({ entry }) => entry.name);
  const unknown = Object.keys(recipe.targets.assets).find((given) => !findName(given, names));
  if (unknown !== undefined && recipe.scatter.enabled)
    throw new InputError(`targets.assets: nothing named "${unknown}" is scattered.${didYouMean(unknown, names)}`);
  if (targets.includes('tiles')) placeOnGlobe(plan, extentWritten(plan));
}

/** Writes a folder for each target. `terrain` is shared with the workers. */
export async function writeTargets(
  targets: readonly Target[],
  plan: Plan,
  { terrain, tiler, ...census }: Census & { terrain: Terrain; tiler?: Tiler },
  output: Output,
  session: Session,
): Promise<void> {
  if (targets.length === 0) return;
  const size = extentWritten(plan);
  const ratio = STOCK_RESOLUTION / plan.recipe.resolution;
  // In a vast build, what the targets share is small beside the ground of each.
  const stockWeight = Math.min(1, ratio * ratio);
  const done = { stock: 0, targets: 0 };
  const report = (step: string, part: keyof typeof done, amount: number): void => {
    session.signal?.throwIfAborted();
    done[part] = amount;
    session.report({ step, fraction: (stockWeight * done.stock + done.targets) / (stockWeight + targets.length) });
  };
  const reportStock = (share: number): void => report('engine assets', 'stock', share);
  reportStock(0);
  const [flora, waterLook] = await Promise.all([
    gatherFlora(plan, terrain, size, census, session.pool),
    session.pool.run(waterLookJob, { terrain, size }),
  ]);
  reportStock(FLORA_SHARE);
  const stock = new Stock(flora, waterLook, plan, session, (share) => reportStock(lerp(FLORA_SHARE, 1, share)));
  await stock.checkModels();
  for (const [index, target] of targets.entries()) {
    const write = await WRITERS[target]();
    await write({
      target,
      plan,
      terrain,
      size,
      stock,
      tiler,
      session,
      output: { create: (name) => output.create(`${target}/${name}`) },
      progress: (share) => report(target, 'targets', index + share),
    });
  }
}
