import type { BuildOptions, NodeOptions } from '../build/build.js';
import { didYouMean } from '../core/errors.js';
import { type Keys, refuseUnknown as refuseWithHint } from '../core/options.js';
import type { PluginOptions } from '../plugins/load.js';
import { BUILT_IN } from '../world/recipe/built-in.js';
import { recipeSchema } from '../world/recipe/recipe.js';
import type { GenerateOptions } from '../world/session.js';

export const GENERATE_KEYS: Keys<GenerateOptions & PluginOptions> = {
  plugins: true,
  threads: true,
  cache: true,
  signal: true,
  onProgress: true,
  onWarning: true,
  onLockFile: true,
  acceptLocks: true,
};
export const NODE_KEYS: Keys<NodeOptions> = { ...GENERATE_KEYS, set: true, locksFrom: true };
export const BUILD_KEYS: Keys<BuildOptions> = {
  ...NODE_KEYS,
  out: true,
  force: true,
  targets: true,
  view: true,
  tile: true,
  redis: true,
  wait: true,
  onEstimate: true,
};

function hintFor(key: string, known: readonly string[]): string {
  if (key === 'targets') return ' Only build writes targets.';
  if (Object.hasOwn(recipeSchema(BUILT_IN).shape, key))
    return ' It is a key of the recipe, which is the first argument.';
  if (key === 'files') return ' In Node, files are read from the disk.';
  if (key === 'set') return ' Change the recipe itself, or import from "verdure/node".';
  return didYouMean(key, known);
}

export function refuseUnknownOptions(name: string, options: object, keys: Readonly<Record<string, true>>): void {
  refuseWithHint(name, options, keys, hintFor);
}
