import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { didYouMean, InputError, type RecipePath } from '../core/errors.js';
import { withFile } from '../core/files.js';
import type { ByteSource } from '../core/host.js';
import { decodeText } from '../core/text.js';
import { baseNameOf } from '../formats/paths.js';
import { hasGroundName, isText } from '../formats/recognise.js';
import type { Registry } from '../graph/registry.js';
import { locateFile, nodeFiles } from '../node/files.js';
import type { CheckedRecipe, Recipe } from '../world/recipe/recipe.js';
import { lineOfPath, MAX_RECIPE_BYTES, PRESETS, parseRecipe, presetText } from '../world/recipe/text.js';

const RECIPE_NAME = /\.(ya?ml|json)$/i;
const HEAD_BYTES = 512;

export interface LoadedRecipe {
  readonly recipe: CheckedRecipe;
  /** What the recipe's paths are relative to. */
  readonly folder: string;
  readonly kind: 'recipe' | 'preset' | 'ground';
  /** The file and line of a key. */
  readonly locate?: (path: RecipePath) => string;
}

/** By its name, or because it is not text. A .txt file is a recipe, since Notepad names them so. */
async function isGround(file: ByteSource): Promise<boolean> {
  if (RECIPE_NAME.test(file.name)) return false;
  return (hasGroundName(file.name) && !/\.txt$/i.test(file.name)) || !isText(await file.read(0, HEAD_BYTES));
}

/** Loads a recipe given as an object, a preset's name, a recipe file, or an elevation file to use as the base. */
export async function loadRecipe(
  given: Recipe | string,
  set: readonly string[] = [],
  registry?: Registry,
): Promise<LoadedRecipe> {
  if (typeof given !== 'string') return { recipe: parseRecipe(given, { set, registry }), folder: '.', kind: 'recipe' };
  const status = await stat(locateFile('.', given)).catch(() => undefined);
  // A build's folder is often named after its preset, so a folder does not hide one.
  if (!status?.isFile() && PRESETS.includes(given.toLowerCase()))
    return { recipe: parseRecipe(presetText(given), { name: given, set, registry }), folder: '.', kind: 'preset' };
  if (!status) {
    const presets = /[./\\]/.test(given)
      ? ''
      : ` or preset.${didYouMean(given, PRESETS)} The presets are ${PRESETS.join(', ')}`;
    throw new InputError(`${given}: there is no such file${presets}.`);
  }
  if (status.isDirectory() || /\.gif$/i.test(given)) {
    const base = (type: string): string => `base: { type: ${type}, path: ${JSON.stringify(given)} }`;
    const [kind, tiles] = status.isDirectory()
      ? ['a folder', `, or ${base('file')} for tiles of elevation`]
      : ['a GIF', ''];
    throw new InputError(
      `${given}: it is ${kind}, not a recipe. Write one with ${base('culture')} for a time-lapse${tiles}.`,
    );
  }
  const folder = dirname(locateFile('.', given));
  return withFile(nodeFiles(), given, async (file) => {
    if (await isGround(file))
      return {
        recipe: parseRecipe({ base: { type: 'file', path: baseNameOf(given) } }, { set, registry }),
        folder,
        kind: 'ground',
      };
    const bytes = await file.read(0, MAX_RECIPE_BYTES + 1);
    const locate = (path: RecipePath): string => `${given}:${lineOfPath(decodeText(bytes), path)}`;
    return { recipe: parseRecipe(bytes, { name: given, set, registry }), folder, kind: 'recipe', locate };
  });
}
