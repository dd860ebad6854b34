import { join, resolve } from 'node:path';
import type { Estimate } from '../build/estimate.js';
import { buildWatching } from '../cluster/build.js';
import { InputError, messageOf } from '../core/errors.js';
import { type Warning, type WarningCode, warningsJson } from '../core/warnings.js';
import type { Progress } from '../graph/scheduler.js';
import { LOCK_EXTENSION } from '../level/schema.js';
import { tuneV8 } from '../node/tune-v8.js';
import { estimateText, progressText } from './build-time.js';
import { interruption } from './interruption.js';
import { startProgressBar } from './progress-bar.js';
import { listItems, printJson, warn } from './terminal.js';

export interface BuildFlags {
  readonly out: string;
  readonly force?: boolean;
  readonly seed?: number;
  readonly resolution?: number;
  readonly threads?: number;
  readonly set?: readonly string[];
  readonly target?: readonly string[];
  readonly plugin?: readonly string[];
  readonly view?: true;
  readonly viewAt?: readonly [number, number, number?];
  readonly tile?: number;
  readonly redis?: string;
  readonly wait?: number;
  readonly locksFrom?: string;
  readonly acceptLocks?: boolean;
  readonly watch?: boolean;
  readonly cache: boolean;
  readonly json?: boolean;
}

/** Editors save in several steps, so a rebuild waits for this much quiet. */
const SETTLE_MS = 150;
const LONG_SECONDS = 30;

async function buildOnce(
  recipe: string,
  flags: BuildFlags,
  signal: AbortSignal,
  onUse?: (path: string) => void,
): Promise<void> {
  const { out, force, threads, cache, tile, redis, wait } = flags;
  const set = [
    ...(flags.set ?? []),
    ...(['seed', 'resolution'] as const).filter((key) => flags[key] !== undefined).map((key) => `${key}=${flags[key]}`),
  ];
  // Blender's format is glTF, which its users should not need to know.
  const named = flags.target?.flatMap(listItems) ?? [];
  const targets = named.map((name) => name.replace(/^blender$/i, 'gltf'));
  const [early, late]: Warning[][] = [[], []];
  const started = performance.now();
  let bar: ReturnType<typeof startProgressBar> | undefined;
  const describe = progressText();
  const onProgress = (progress: Progress): void => {
    bar ??= startProgressBar();
    bar.update(progress.fraction, describe(progress));
  };
  const onEstimate = (estimate: Estimate): void => {
    if (tile || estimate.seconds > LONG_SECONDS) console.error(estimateText(estimate, redis !== undefined));
  };
  const options = {
    out,
    force,
    threads,
    cache,
    set,
    targets,
    plugins: flags.plugin,
    view: flags.viewAt ?? flags.view,
    signal,
    tile,
    redis,
    wait,
    locksFrom: flags.locksFrom,
    acceptLocks: flags.acceptLocks,
    onProgress,
    onEstimate,
    onWarning(message: string, code: WarningCode): void {
      // What is known before the work starts is said at once; later warnings would tear the bar.
      if (!bar) warn(message);
      (bar ? late : early).push({ code, message });
    },
  };
  const { world, files, lockFiles, stages, tiles } = await buildWatching(recipe, options, onUse).finally(() => {
    bar?.stop();
    for (const { message } of late) warn(message);
  });
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  const map = resolve(join(out, 'map.png'));
  if (flags.json)
    return printJson({
      out: resolve(out),
      map,
      size: world.size,
      heightRange: world.heightRange,
      files,
      lockFiles,
      stages,
      tiles,
      ...warningsJson([...early, ...late]),
      seconds,
    });
  const reused = stages.filter((stage) => stage.cached).length;
  if (tiles) console.log(`Made ${tiles.made} tiles, and kept ${tiles.kept} that were up to date.`);
  const size = world.size.map((side) => +(side / 1000).toPrecision(3)).join(' x ');
  console.log(
    `Built ${size} km in ${seconds} s${reused > 0 ? `, with ${reused} of ${stages.length} stages from the cache` : ''}. The map is ${map}`,
  );
  for (const path of lockFiles) console.log(`The locked ground is stored in ${path}. Keep that file with the recipe.`);
  if (options.view) console.log(`The view is ${resolve(out, 'view.png')}`);
  for (const target of new Set(targets.map((name) => name.toLowerCase()))) {
    const guide = `${target}/README.md`;
    console.log(
      files.includes(guide)
        ? `For ${target}, follow ${resolve(out, guide)}`
        : `For ${target}, see ${resolve(out, target)}`,
    );
  }
}

/** A change cancels the build under way. A fault is shown, and the last good build stays. */
async function keepBuilding(recipe: string, flags: BuildFlags, stop: AbortSignal): Promise<void> {
  const { watch } = await import('chokidar');
  const watcher = watch(resolve(recipe), { ignoreInitial: true, depth: 0 });
  await new Promise<void>((ready) => watcher.once('ready', ready));
  let current = new AbortController();
  const interrupt = (): void => current.abort();
  let isBuilding = false;
  // A build stores its locks' files itself.
  const onChange = (_: string, path: string): void => {
    if (!(isBuilding && path.endsWith(LOCK_EXTENSION))) interrupt();
  };
  watcher.on('all', onChange).on('error', (error) => warn(messageOf(error)));
  stop.addEventListener('abort', interrupt);
  // Force is for the files that were there at the start, not for what is painted while this watches. So with locks.
  let { force, acceptLocks } = flags;
  while (!stop.aborted) {
    current = new AbortController();
    const { signal } = current;
    isBuilding = true;
    await buildOnce(recipe, { ...flags, force, acceptLocks }, signal, (path) => void watcher.add(path)).then(
      () => {
        [force, acceptLocks] = [false, false];
      },
      (error) => signal.aborted || console.error(`error: ${messageOf(error)}`),
    );
    isBuilding = false;
    if (!signal.aborted) {
      console.error('Watching for changes; press Ctrl+C to stop.');
      await new Promise((changed) => signal.addEventListener('abort', changed));
    }
    await new Promise((settled) => setTimeout(settled, SETTLE_MS));
  }
  await watcher.close();
}

export async function runBuild(recipe: string, flags: BuildFlags): Promise<void> {
  if (flags.watch && flags.json) throw new InputError('--json prints one result, so it cannot be used with --watch');
  if (flags.wait && !flags.redis) throw new InputError('--wait is for a farm, so give --redis too');
  tuneV8();
  const left = flags.tile ? 'its finished tiles stay' : `${flags.out} is as it was`;
  await (flags.watch ? keepBuilding : buildOnce)(
    recipe,
    flags,
    interruption(new Error(`the build was stopped; ${left}`)),
  );
}
