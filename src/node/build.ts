import { buildWorld } from '../export/build.js';
import { writeOutput } from '../export/output.js';
import { type LearnedGround, type LearnedRecipe, learnedGroundOn } from '../world/learned-ground.js';
import type { StageRecord } from '../world/pipeline.js';
import { planWorld } from '../world/plan.js';
import type { Recipe } from '../world/recipe.js';
import { parseTargets, type Target } from '../world/targets-schema.js';
import { createWorld, type GenerateOptions, generateOn, type World, withSession } from '../world/world.js';
import { BuildFolder } from './build-folder.js';
import { nodeHost } from './host.js';
import { loadRecipe } from './load-recipe.js';
import type { ViewPoint } from './view/view-file.js';

export interface NodeOptions extends GenerateOptions {
  /** Changes to the recipe, as on the command line: `['seed=7', 'climate.wind.from=90']`. */
  readonly set?: readonly string[];
}

export interface BuildOptions extends NodeOptions {
  /** The folder to write. */
  readonly out: string;
  /** Engines and formats to write a folder for, as with `--target`. */
  readonly targets?: readonly Target[];
  /** Also writes view.png, through Chromium: the whole world, or from eye level at `[x, y, heading]`. */
  readonly view?: ViewPoint;
}

export interface BuildResult {
  readonly world: World;
  /** Relative to `out`, with forward slashes. */
  readonly files: readonly string[];
  readonly stages: readonly StageRecord[];
}

/** Checked before the work starts, so that the commonest clash is refused at once. */
const MAIN_FILES = ['world.json', 'map.png', 'height.png'];

/** Generates a world from a recipe, a preset's name, a recipe file or an elevation file. */
export async function generate(recipe: Recipe | string = {}, options: NodeOptions = {}): Promise<World> {
  const loaded = await loadRecipe(recipe, options.set);
  return generateOn(nodeHost(loaded.folder), loaded.recipe, options);
}

/** Endless ground from a trained model, with no world pass. The paper's single map and painted regions span `size`. */
export function learnedGround(
  recipe: LearnedRecipe = {},
  options: { readonly size?: number | readonly [number, number] } = {},
): Promise<LearnedGround> {
  return learnedGroundOn(nodeHost(), recipe, options.size);
}

/** `build`, telling `onUse` of each file that the recipe names. */
export async function buildWatching(
  recipe: Recipe | string,
  options: BuildOptions,
  onUse?: (path: string) => void,
): Promise<BuildResult> {
  const targets = parseTargets(options.targets ?? []);
  const loaded = await loadRecipe(recipe, options.set);
  return withSession(nodeHost(loaded.folder, onUse), options, async (session) => {
    const plan = await planWorld(loaded.recipe, session);
    const view = options.view && { point: options.view, ...(await import('./view/view-file.js')) };
    if (view) view.checkView(view.point, plan.recipe.size);
    const folder = await BuildFolder.open(options.out);
    try {
      await folder.claim(MAIN_FILES);
      const pass = await buildWorld(plan, folder, session, targets);
      const world = createWorld(plan, pass);
      if (view) {
        session.report({ step: 'view', fraction: 0.99 });
        await writeOutput(folder, 'view.png', await view.viewPng(world, view.point, session.signal));
      }
      session.signal?.throwIfAborted();
      return { files: await folder.commit(), world, stages: pass.stages };
    } finally {
      await folder.close();
    }
  });
}

/** Generates a world and writes its files, as `verdure build` does. A failed or cancelled build changes nothing. */
export function build(recipe: Recipe | string, options: BuildOptions): Promise<BuildResult> {
  return buildWatching(recipe, options);
}
