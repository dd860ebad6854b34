// When no world can be made from the recipe, the edits at fault are taken back, and the others stay.
import type { CheckedRecipe } from 'verdure/internal';
import { versionOf } from '../version.js';
import { type Edit, editsSince, type Failure, type History, type Typed, withoutSteps, withStep } from './history.js';
import { reapply } from './merge.js';

/** Each may cost a generation to try. */
const MOST_SUSPECTS = 20;

export interface Verdict {
  readonly history: History;
  readonly takenBack: readonly Edit[];
}

/** Text that was applied goes back into the editor, so that it can be mended there. */
function typedAgain({ text, typed }: History, edits: readonly Edit[], failure: Failure): Typed | null {
  if (edits.length === 0) return typed;
  // What has been typed since has those edits in it already.
  if (typed)
    return { ...typed, base: edits.reduceRight((base, { before, after }) => reapply(after, before, base), typed.base) };
  return { text: edits.reduce((all, { before, after }) => reapply(before, after, all), text), base: text, ...failure };
}

/**
 * The history without those of its edits since `good` from which no world can be made. Undefined where they are not
 * the studio's to take back. `works` tries a recipe, and `isProven` says that `good` need not be tried again.
 */
export async function blame(
  history: History,
  { good, isProven, ...failure }: { readonly good: string; readonly isProven: boolean } & Failure,
  works: (recipe: CheckedRecipe) => Promise<boolean>,
): Promise<Verdict | undefined> {
  const edits = history.redo.length === 0 ? editsSince(history, good, MOST_SUSPECTS) : undefined;
  if (!edits?.length || edits.some(({ author }) => author === 'outside')) return undefined;
  if (!isProven && !(await works(versionOf(good).checked))) return undefined;
  let kept = withoutSteps(history, edits.length);
  const takenBack: Edit[] = [];
  for (const [index, edit] of edits.entries()) {
    const text = reapply(edit.before, edit.after, kept.text);
    const { label, author, typed } = history.undo[history.undo.length - edits.length + index];
    if (text !== kept.text && (text === history.text || !(await works(versionOf(text).checked)))) takenBack.push(edit);
    else if (text !== kept.text || typed !== undefined) {
      const step = withStep({ ...kept, typed: typed ?? null }, text, {
        label,
        author,
        typed: typed === undefined ? undefined : null,
      });
      kept = { ...step, typed: history.typed };
    }
  }
  const ofEditor = takenBack.filter(({ author }) => author === 'editor');
  return { history: { ...kept, typed: typedAgain(kept, ofEditor, failure) }, takenBack };
}
