import { history, redo, undo } from '../state/recipe.js';
import { type Undoing, view } from './views.js';

const recipeUndoing: Undoing = {
  labels(): readonly [string | undefined, string | undefined] {
    const { entries, at } = history.value;
    return [at > 0 ? entries[at].label : undefined, entries[at + 1]?.label];
  },
  undo,
  redo,
};

/** That of the open view. */
export function undoing(): Undoing {
  return view.value?.module.undoing ?? recipeUndoing;
}
