import { didYouMean, InputError } from '../../core/errors.js';
import type { Job } from '../../core/pool.js';
import { sizeOf, windowOver } from '../../core/window.js';
import { findName } from '../../scatter/catalogue.js';
import type { Session } from '../../world/pipeline.js';
import type { Plan } from '../../world/plan.js';
import type { Target } from '../../world/targets-schema.js';
import type { Terrain } from '../../world/world-pass.js';
import type { Output } from '../output.js';
import type { Tiler } from '../tiling.js';
import type { Delivery } from './delivery.js';
import { type Census, coverJob, gatherFlora } from './flora.js';
import { plantFileJob } from './plant-meshes.js';
import { sheetJob } from './sheet-files.js';
import { Stock, textureJob } from './stock.js';
import { joinedTileJob, parentTileJob, tileJob } from './tile-pyramid.js';

export const TARGET_JOBS: readonly Job<never, unknown>[] = [
  sheetJob,
  coverJob,
  plantFileJob,
  textureJob,
  tileJob,
  parentTileJob,
  joinedTileJob,
];

/** Gathering the stock takes about as long as a target's ground at this resolution. */
const STOCK_RESOLUTION = 4097;

/** Loaded on first use, so that a plain build does not pay for glTF's libraries. */
const WRITERS: Record<Target, () => Promise<(delivery: Delivery) => Promise<void>>> = {
  unreal: async () => (await import('./unreal.js')).writeUnreal,
  unity: async () => (await import('./unity.js')).writeUnity,
  godot: async () => (await import('./godot.js')).writeGodot,
  gltf: async () => (await import('./gltf.js')).writeGltf,
  tiles: async () => (await import('./tiles.js')).writeTiles,
};

/** Refuses, before any work, a table of the user's own assets that names one that the world lacks. */
export function checkTargets({ recipe, scatter }: Plan): void {
  const names = scatter.assets.map(({ entry }) => entry.name);
  const unknown = Object.keys(recipe.targets.assets).find((given) => !findName(given, names));
  if (unknown !== undefined && recipe.scatter.enabled)
    throw new InputError(`targets.assets: nothing named "${unknown}" is scattered.${didYouMean(unknown, names)}`);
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
  const size = sizeOf(windowOver(plan.recipe.size, plan.recipe.resolution));
  // In a vast build, what the targets share is small beside the ground of each.
  const stockShare = Math.min(
    1,
    (STOCK_RESOLUTION / plan.recipe.resolution) * (STOCK_RESOLUTION / plan.recipe.resolution),
  );
  const report = (step: string, done: number): void => {
    session.signal?.throwIfAborted();
    session.report({ step, fraction: done / (targets.length + stockShare) });
  };
  report('engine assets', 0);
  const flora = await gatherFlora(plan, terrain, size, census, session.pool);
  const stock = new Stock(flora, plan, session);
  report('engine assets', 0.4 * stockShare);
  // Only a lone world.glb has work for this thread to do meanwhile. Users' own models are checked before it, though.
  if (tiler || targets.join() !== 'gltf' || flora.plants.some(({ model }) => model)) await stock.assets();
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
      progress: (share) => report(target, stockShare + index + share),
    });
  }
}
