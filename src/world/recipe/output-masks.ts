import { fileNames } from '../../core/file-names.js';
import { fold } from '../../core/text.js';
import type { Registry } from '../../graph/registry.js';
import type { MaskUse } from '../../masks/compile.js';
import type { CheckedRecipe } from './recipe.js';

/** One file of `output.masks`. Without `use` it is the registered mask of that name. */
export interface OutputMask {
  /** In masks/, without an extension. */
  readonly file: string;
  readonly use?: MaskUse;
}

/** A named mask's file has its name, where any file system can hold that. A formula's or a source's has its place in the list. */
export function outputMasksOf(
  { output, masks }: Pick<CheckedRecipe, 'output' | 'masks'>,
  registry: Registry,
): OutputMask[] {
  const names = Object.keys(masks);
  const wanted = output.masks.flatMap((given, index): OutputMask[] => {
    if (output.masks.indexOf(given) < index) return [];
    const isRegistered = registry.masks.some(({ id }) => id === given);
    // The checker has respelt a name that is like a registered one.
    const own =
      names.find((name) => name === given) ??
      names.find((name) => isRegistered && fold(name) === fold(given as string));
    if (own === undefined && isRegistered) return [{ file: given as string }];
    const file = own ?? (typeof given === 'string' && /^[a-z]\w*$/i.test(given) ? given : String(index));
    return [{ file, use: { recipe: own ?? given, path: ['output', 'masks', index] } }];
  });
  // Registered masks keep their names, whatever else is asked for.
  const order = wanted.toSorted((a, b) => Number('use' in a) - Number('use' in b));
  const safe = fileNames(order.map(({ file }) => file));
  return wanted.map((mask) => {
    const file = safe[order.indexOf(mask)];
    return !mask.use || file === mask.file.toLowerCase() ? mask : { ...mask, file };
  });
}
