import { didYouMean, InputError } from '../../core/errors.js';
import { lerp } from '../../core/maths.js';
import { operatorNamed, refTo } from '../../graph/registry.js';
import { findName } from '../../scatter/catalogue.js';
import type { Plan } from '../../world/plan/plan.js';
import { parametersIn } from '../../world/recipe/output-schema.js';
import type { Session } from '../../world/session.js';
import type { WorldPass } from '../../world/terrain.js';
import { createWorld } from '../../world/world.js';
import { type Output, writeOutput } from '../output.js';
import type { TileContext, Tiler } from '../tiling.js';
import type { AnyTarget, ExportContext } from './export-context.js';
import { SharedAssets } from './shared-assets.js';
import { loadTarget } from './target-code.js';
import { gatherPlants, type InstanceCounts } from './target-plants.js';
import { waterLookJob } from './water-look.js';
import { writeWindowTiles } from './window-tiles.js';

/** Gathering the shared assets takes about as long as a target's ground at this resolution. */
const SHARED_ASSETS_RESOLUTION = 4097;
/** Of the shared assets's time, what comes before the plants are grown. */
const FLORA_SHARE = 0.3;

function targetOf({ registry }: Plan, id: string): Promise<AnyTarget> {
  return loadTarget(refTo(operatorNamed(registry.targets, id)));
}

/** Refuses, before any work, what the recipe alone shows that these targets cannot hold. */
export async function checkTargets(plan: Plan, targets: readonly string[]): Promise<void> {
  const { recipe, scatter } = plan;
  const names = scatter.assets.map(({ entry }) => entry.name);
  const unknown = Object.keys(recipe.targets.assets).find((given) => !findName(given, names));
  if (unknown !== undefined && recipe.scatter.enabled)
    throw new InputError(`targets.assets: nothing named "${unknown}" is scattered.${didYouMean(unknown, names)}`);
  for (const id of targets) (await targetOf(plan, id)).check?.(parametersIn(recipe.targets, id), plan);
}

/** Writes a folder for each target. `context` is shared with the workers. */
export async function writeTargets(
  targets: readonly string[],
  plan: Plan,
  { pass, context, tiler, ...census }: InstanceCounts & { pass: WorldPass; context: TileContext; tiler?: Tiler },
  output: Output,
  session: Session,
): Promise<void> {
  if (targets.length === 0) return;
  const { terrain, size } = context;
  const ratio = SHARED_ASSETS_RESOLUTION / plan.recipe.resolution;
  // In a vast build, what the targets share is small beside the ground of each.
  const sharedAssetsWeight = Math.min(1, ratio * ratio);
  const done = { sharedAssets: 0, targets: 0 };
  const report = (step: string, part: keyof typeof done, amount: number): void => {
    session.signal?.throwIfAborted();
    done[part] = amount;
    session.report({
      step,
      fraction: (sharedAssetsWeight * done.sharedAssets + done.targets) / (sharedAssetsWeight + targets.length),
    });
  };
  const reportSharedAssets = (share: number): void => report('engine assets', 'sharedAssets', share);
  reportSharedAssets(0);
  const [flora, waterLook] = await Promise.all([
    gatherPlants(plan, terrain, size, census, session.pool),
    session.pool.run(waterLookJob, { terrain, size }),
  ]);
  reportSharedAssets(FLORA_SHARE);
  const sharedAssets = new SharedAssets(flora, waterLook, plan, session, (share) =>
    reportSharedAssets(lerp(FLORA_SHARE, 1, share)),
  );
  await sharedAssets.checkModels();
  const world = createWorld(plan, pass);
  for (const [index, id] of targets.entries()) {
    const [target, parameters] = [await targetOf(plan, id), parametersIn(plan.recipe.targets, id)];
    const folder: Output = { create: (name) => output.create(`${id}/${name}`) };
    const exportContext: ExportContext = {
      target: id,
      resolution: parameters.resolution ?? plan.recipe.resolution,
      plan,
      world,
      terrain,
      size,
      sharedAssets,
      tiler,
      session,
      tiles: [],
      output: folder,
      writeFile: (name, content) => writeOutput(folder, name, content),
      warn: (message, code) => session.warn(`${id}: ${message}`, code),
      progress: (share) => report(id, 'targets', index + share),
    };
    const tiles = target.tile ? await writeWindowTiles(target, parameters, exportContext, context, output) : [];
    await target.write?.(parameters, { ...exportContext, tiles });
  }
}
