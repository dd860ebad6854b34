import { BuildFolder } from '../disk/build-folder.js';
import { ReplaceRule } from '../disk/replace-rule.js';
import { buildWorld } from '../export/build.js';
import { writeOutput } from '../export/output.js';
import type { Target } from '../export/recipe-types.js';
import { releasePlacer } from '../export/thread-placer.js';
import type { StageRecord } from '../graph/scheduler.js';
import { locateFile } from '../node/files.js';
import { nodeHost } from '../node/host.js';
import { nodeRegistry } from '../node/plugin-files.js';
import { type PluginOptions, sharePlugins } from '../plugins/load.js';
import { TileJournal } from '../tiling/tile-journal.js';
import { type TileMaker, threadMaker } from '../tiling/tile-maker.js';
import { checkTiling, TiledBuild } from '../tiling/tiled-build.js';
import { planWorld } from '../world/plan/plan.js';
import { parseTargets } from '../world/recipe/output-schema.js';
import type { Recipe } from '../world/recipe/recipe.js';
import { type GenerateOptions, type Session, withSession } from '../world/session.js';
import { createWorld, type World } from '../world/world.js';
import { foreseenNames } from './build-names.js';
import { checkRoom, type Estimate, estimateBuild } from './estimate.js';
import { loadRecipe } from './load-recipe.js';
import { lockSettings, storingLocks } from './lock-files.js';
import type { ViewPoint } from './view/view-file.js';

/** The options of `generate` in Node. */
export interface NodeOptions extends GenerateOptions, PluginOptions {
  /** Changes to the recipe, as on the command line: `['seed=7', 'climate.wind.from=90']`. */
  readonly set?: readonly string[];
  /** The folder of an earlier build, from which a lock that has no file takes its ground. */
  readonly locksFrom?: string;
}

/** The options of `build`. Each is as the flag of `verdure build` with its name. */
export interface BuildOptions extends NodeOptions {
  /** The folder to write. */
  readonly out: string;
  /** Replaces files there that Verdure did not write, or that have changed since. An input is never replaced. */
  readonly force?: boolean;
  /** Engines and formats to write a folder for, as with `--target`. */
  readonly targets?: readonly (Target | (string & {}))[];
  /** Also writes view.png, through Chromium: the whole world, or from eye level at `[x, y, heading]`. */
  readonly view?: ViewPoint;
  /** Writes tiles of this many cells a side. Such a build resumes, and redoes only what changed. */
  readonly tile?: number;
  /** With `tile`: the URL of a Redis through which `verdure worker` processes make the tiles. */
  readonly redis?: string;
  /** Seconds to wait for a worker, or for a Redis that has gone away. Default: 30. */
  readonly wait?: number;
  /** Called once, before the work starts. */
  readonly onEstimate?: (estimate: Estimate) => void;
}

/** What a build made. */
export interface BuildResult {
  readonly world: World;
  /** Relative to `out`, with forward slashes. */
  readonly files: readonly string[];
  /** The locks' files that it stored or added to. Keep them with the recipe. */
  readonly lockFiles: readonly string[];
  /** @internal */
  readonly stages: readonly StageRecord[];
  /** In a tiled build: the tiles that were made, and those that were whole and up to date. */
  readonly tiles?: { readonly made: number; readonly kept: number };
}

/** What the layers above add to a build. @internal */
export interface BuildHooks {
  /** Hears of each file that the recipe names. */
  readonly onUse?: (path: string) => void;
  /** Opens a farm to make the tiles, in place of this machine's threads. */
  readonly openFarm?: (session: Session) => Promise<TileMaker>;
}

/** @internal */
export async function buildWith(
  recipe: Recipe | string,
  options: BuildOptions,
  { onUse, openFarm }: BuildHooks = {},
): Promise<BuildResult> {
  const { out, tile } = options;
  const rule = new ReplaceRule(options.force);
  const use = (path: string): void => {
    rule.reads(path);
    onUse?.(path);
  };
  const registry = await nodeRegistry(options.plugins, use);
  const targets = parseTargets(options.targets ?? [], registry);
  const loaded = await loadRecipe(recipe, options.set, registry);
  if (typeof recipe === 'string' && loaded.kind !== 'preset') rule.reads(locateFile('.', recipe));
  const host = nodeHost(loaded.folder, use);
  const lockFiles: string[] = [];
  const locks = storingLocks(lockSettings(recipe, loaded, options, out), loaded.folder, options, lockFiles);
  return withSession(host, { ...options, locks, registry, locate: loaded.locate }, async (session) => {
    await sharePlugins(session.pool, registry);
    const plan = await planWorld(loaded.recipe, session);
    const view = options.view && { point: options.view, ...(await import('./view/view-file.js')) };
    if (view) view.checkView(view.point, plan.recipe.size);
    checkTiling(plan, tile, targets);
    const folder = await BuildFolder.open(out, rule);
    let maker: TileMaker | undefined;
    try {
      const journal = await TileJournal.read(out);
      folder.adopt(journal.digests());
      await folder.claim(await foreseenNames(plan, { tile, targets, hasView: Boolean(view) }, folder));
      maker = (await openFarm?.(session)) ?? threadMaker(session.pool);
      const estimate = estimateBuild(plan, { threads: session.pool.threads, tile, targets });
      await checkRoom(out, estimate, journal.entries.length === 0, session.warn);
      options.onEstimate?.(estimate);

      const tiled = tile ? new TiledBuild(tile, folder, journal, maker, session) : undefined;
      const report: Session['report'] = (progress) =>
        session.report(tiled?.progress ? { ...progress, tiles: tiled.progress } : progress);
      const pass = await buildWorld(
        plan,
        folder,
        { ...session, report },
        targets,
        tiled && ((context) => tiled.tilerFor(context)),
      );
      const world = createWorld(plan, pass);
      if (view) {
        session.report({ step: 'view', fraction: 0.99 });
        await writeOutput(folder, 'view.png', await view.viewPng(world, view.point, session.signal));
      }
      session.signal?.throwIfAborted();
      const files = await (tiled ?? folder).commit();
      if (!tiled) await journal.remove();
      return { files, lockFiles, world, stages: pass.stages, ...(tiled && { tiles: tiled.counts }) };
    } catch (error) {
      throw folder.explain(error);
    } finally {
      releasePlacer();
      await Promise.resolve(maker?.close()).finally(() => folder.close());
    }
  });
}
