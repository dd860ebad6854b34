// Materials are painted in the order of their keys, over the defaults' rules, unless `under` says otherwise.
import { type CheckedRecipe, defaultRules, fold, paintOrder } from 'verdure/internal';
import type { RecipeValues } from '../../state/recipe.js';
import { valueAtPath, withValue } from '../../state/values.js';
import type { Rearranging } from './editing.js';

type Edits = CheckedRecipe['materials'];

/** Any other material is only the cover of biomes, which lies under all coats. */
export function isCoat(name: string, edits: Edits): boolean {
  return Object.hasOwn(defaultRules().rules, name) || (edits[name]?.where ?? edits[name]?.also) !== undefined;
}

/** Puts a material at the place `to` in the order of painting, with as few `under` keys as will do. */
export function withMaterialMoved({ written, checked }: RecipeValues, name: string, to: number): Rearranging {
  const others = paintOrder(checked.materials).filter((other) => other !== name);
  const wanted = others.toSpliced(to, 0, name).filter((own) => isCoat(own, checked.materials));
  const rankOf = (key: string): number => wanted.findIndex((own) => fold(own) === fold(key));
  const edits: Edits = Object.fromEntries(wanted.map((own) => [own, { ...checked.materials[own], under: undefined }]));
  for (let place = wanted.length - 2; place >= 0; place--) {
    const [order, own, above] = [paintOrder(edits), wanted[place], wanted[place + 1]];
    if (order.indexOf(own) > order.indexOf(above)) edits[own] = { ...edits[own], under: above };
  }
  const next = wanted.reduce((all, own) => withValue(all, ['materials', own, 'under'], edits[own].under), written);
  const keys = Object.keys(valueAtPath(next, ['materials']) ?? {});
  const places = [...keys.keys()].sort((a, b) => rankOf(keys[a]) - rankOf(keys[b]));
  return { written: next, order: keys.length > 0 ? { of: ['materials'], places } : undefined };
}
