import type { CheckedRecipe } from 'verdure/internal';
import { tidyYaml } from 'verdure/internal';
import { parseRecipe } from '../plugins.js';
import { readValue } from './editing/rewrite.js';

export interface RecipeValues {
  /** As the user wrote them. */
  readonly written: unknown;
  /** With the defaults filled in. */
  readonly checked: CheckedRecipe;
}

/** A recipe's text, with what it says. */
export interface Version extends RecipeValues {
  readonly text: string;
}

/** A fault throws an InputError, which begins with `name`. */
export function versionOf(given: string, name: string = 'recipe'): Version {
  const text = tidyYaml(given);
  const checked = parseRecipe(text, { name });
  return { text, checked, written: readValue(text) };
}
