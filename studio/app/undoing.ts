import { redo, undo, undoLabels } from '../state/recipe.js';
import { type Undoing, view } from './views.js';

/** That of the open view. */
export function currentUndoing(): Undoing {
  return view.value?.module.undoing ?? { labels: undoLabels, undo, redo };
}
