// Formulas and other keys name masks. When one is renamed or removed, they follow in the same step.
import type { RecipePath } from 'verdure';
import {
  type CheckedRecipe,
  type Expression,
  FORMULA_NAMES,
  isPainted,
  parseFormula,
  placesIn,
  recipeJsonSchema,
} from 'verdure/internal';
import { registry } from '../../plugins.js';
import { withValue } from '../../state/values.js';

/** A text in the recipe that names masks, with each name and where it stands in the text. */
export interface MaskUser {
  readonly path: RecipePath;
  readonly text: string;
  readonly names: readonly { readonly name: string; readonly start: number; readonly end: number }[];
  /** Whether its value is held between 0 and 1, as a named mask is. */
  readonly isClamped: boolean;
}

function namesIn(expression: Expression): MaskUser['names'] {
  if (expression.kind === 'name') return [expression];
  // What `biome` takes is a biome's name, even without quotes.
  return expression.kind === 'call' && expression.name !== 'biome' ? expression.parts.flatMap(namesIn) : [];
}

export function maskUsers(checked: CheckedRecipe): MaskUser[] {
  const known = new Set(Object.keys(checked.masks));
  if (known.size === 0) return [];
  return placesIn(checked, recipeJsonSchema(registry)).flatMap(({ path, value: text, schema: { control } }) => {
    if (typeof text !== 'string' || !(control === 'mask' || control === 'formula')) return [];
    const whole = [{ name: text.trim(), start: 0, end: text.length }];
    const found = known.has(text.trim()) ? whole : namesIn(parseFormula(text, known));
    // In `slope: slope / 45` the second is the built-in name.
    const isBuiltIn = (name: string): boolean =>
      path[0] === 'masks' && path[1] === name && FORMULA_NAMES.some((own) => own.name === name);
    // `1 < a < 2` reads its middle twice.
    const names = [...new Map(found.map((own) => [own.start, own])).values()]
      .filter(
        ({ name }) =>
          known.has(name) && !isBuiltIn(name) && !(path[0] === 'scatter' && Object.hasOwn(checked.scatter.masks, name)),
      )
      .sort((a, b) => a.start - b.start);
    return names.length > 0 ? [{ path, text, names, isClamped: control === 'mask' }] : [];
  });
}

export function usersOf(checked: CheckedRecipe, name: string): MaskUser[] {
  return maskUsers(checked).filter(({ names }) => names.some((own) => own.name === name));
}

/** The named masks that some keys of a recipe read, directly or through each other. */
export function masksReadBy(checked: CheckedRecipe, isReader: (key: string) => boolean): CheckedRecipe['masks'] {
  const users = maskUsers(checked);
  const namedAt = (test: (path: RecipePath) => boolean): string[] =>
    users.filter(({ path }) => test(path)).flatMap(({ names }) => names.map(({ name }) => name));
  const read = new Set(namedAt(([key]) => key !== 'masks' && isReader(String(key))));
  for (const name of read)
    for (const inner of namedAt((path) => path[0] === 'masks' && path[1] === name)) read.add(inner);
  return Object.fromEntries([...read].sort().map((name) => [name, checked.masks[name]]));
}

function replaced({ text, names }: MaskUser, name: string, words: string): string {
  return names.reduceRight(
    (all, own) => (own.name === name ? all.slice(0, own.start) + words + all.slice(own.end) : all),
    text,
  );
}

/** Why a mask cannot take a name. */
export function maskNameFault(checked: CheckedRecipe, name: string): string | undefined {
  if (Object.hasOwn(checked.masks, name)) return `There is a mask "${name}" already.`;
  if ([...FORMULA_NAMES.map((own) => own.name), 'and', 'or', 'not'].includes(name))
    return `"${name}" has a meaning in formulas already. Choose another name.`;
  return /^\p{L}[\p{L}\p{N}_]*$/u.test(name)
    ? undefined
    : 'A mask’s name begins with a letter, and has only letters, digits and underscores, so that formulas can use it.';
}

/** `written`, with `to` in every text that names the mask `from`. */
export function followMaskName(written: unknown, checked: CheckedRecipe, from: string, to: string): unknown {
  return usersOf(checked, from).reduce((all, user) => withValue(all, user.path, replaced(user, from, to)), written);
}

/** Whether a mask's own definition can stand in every place that names it. A source cannot stand within a formula. */
export function canInline(checked: CheckedRecipe, name: string): boolean {
  const isWhole = ({ text, path, isClamped }: MaskUser): boolean =>
    text.trim() === name && !(isPainted(checked.masks[name]) && (path.at(-1) === 'over' || !isClamped));
  return typeof checked.masks[name] !== 'object' || usersOf(checked, name).every((user) => isWhole(user));
}

/** `written` without a mask, and with `instead` wherever it was used. Its own file is no longer written. */
export function withoutMask(written: unknown, checked: CheckedRecipe, name: string, instead: unknown): unknown {
  const words =
    typeof instead === 'string' ? `clamp(${instead}${instead.includes('//') ? '\n' : ''})` : String(instead);
  const valueFor = (user: MaskUser): unknown => {
    if (user.path[0] === 'output' && user.text.trim() === name) return undefined;
    const isPlain = user.text.trim() === name && (typeof instead !== 'string' || user.isClamped);
    return isPlain ? instead : replaced(user, name, words);
  };
  // From the last, so that taking an item out of a list moves none that is still to come.
  const all = usersOf(checked, name).reduceRight((own, user) => withValue(own, user.path, valueFor(user)), written);
  return withValue(all, ['masks', name], undefined);
}
