import { basename } from 'node:path';
import { InputError } from '../core/errors.js';
import { OutputFiles } from '../disk/output-files.js';
import type { LockSettings } from '../level/locks/store.js';
import { locateFile, nodeFiles } from '../node/files.js';
import type { Recipe } from '../world/recipe/recipe.js';
import type { GenerateOptions } from '../world/session.js';
import type { LoadedRecipe } from './load-recipe.js';

/** For a generation, which writes nothing. A build gives its folder `out`, where the last one may hold a lock's ground. */
export function lockSettings(
  given: Recipe | string,
  { kind }: LoadedRecipe,
  { locksFrom, acceptLocks }: { readonly locksFrom?: string; readonly acceptLocks?: boolean },
  out?: string,
): LockSettings {
  const name = locksFrom ?? (acceptLocks ? undefined : out);
  return {
    owner: kind === 'recipe' && typeof given === 'string' ? basename(locateFile('.', given)) : undefined,
    earlier: name === undefined ? undefined : { name, isNamed: locksFrom !== undefined, files: nodeFiles(name) },
  };
}

/** For a build, which stores locks' files beside the recipe and adds their paths to `stored`. */
export function storingLocks(
  settings: LockSettings,
  folder: string,
  { onLockFile, onWarning }: GenerateOptions,
  stored: string[],
): LockSettings {
  return {
    ...settings,
    // A preset or a recipe in memory has no place of its own.
    storesNamedOnly: settings.owner === undefined,
    async store(file): Promise<void> {
      const path = locateFile(folder, file.path);
      try {
        await new OutputFiles().write([{ path, content: file.bytes, edits: file.before ?? file.bytes }]);
        stored.push(path);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        onWarning?.(
          `The locked ground was not stored in ${file.path}, so only this build holds it: ${error.message}`,
          'lock',
        );
      }
      await onLockFile?.(file);
    },
  };
}
