// Edits that move, rename or add a stack's entries, each as one step of undo.
import type { RecipePath } from 'verdure';
import { reordered, withKeyRenamed } from '../../state/editing/rearrange.js';
import { rewrite } from '../../state/editing/rewrite.js';
import { report } from '../../state/notices.js';
import { commit, recipe, versionOf } from '../../state/recipe.js';
import { withValue } from '../../state/values.js';

export interface Rearranging {
  /** The recipe's values, before anything is moved or renamed. */
  readonly written: unknown;
  /** For each place in a list or a mapping, the place in `written` of its entry. */
  readonly order?: { readonly of: RecipePath; readonly places: readonly number[] };
  /** A key or an item to take out. */
  readonly without?: RecipePath;
  readonly renaming?: { readonly path: RecipePath; readonly name: string };
}

/** A bad result shows a message and changes nothing. Says whether it worked. */
export function rearrange({ written, order, without, renaming }: Rearranging, label: string): boolean {
  try {
    let text = rewrite(recipe.peek().text, written);
    if (order) text = reordered(text, order.of, order.places);
    if (without) text = rewrite(text, withValue(written, without, undefined));
    if (renaming) text = withKeyRenamed(text, renaming.path, renaming.name);
    commit(versionOf(text), label);
    return true;
  } catch (error) {
    report(error);
    return false;
  }
}
