// Three-way merging of a recipe's text. Values merge by key, and both sides keep their comments.
import { diff3Merge } from 'node-diff3';
import { InputError } from 'verdure';
import { isSame } from '../values.js';
import { versionOf } from '../version.js';
import { type MergeConflict, mergeValues } from './merge-values.js';
import { commentsIn, readValue, rewrite } from './rewrite.js';

export type Side = 'ours' | 'theirs';

/** Three recipes: `ours` and `theirs` both began as `base`. */
export interface Fork {
  readonly base: string;
  readonly ours: string;
  readonly theirs: string;
}

/** A merge that needs the user's word. A clash with an empty path is of whole recipes, which cannot be combined. */
export class Clashes extends Error {
  constructor(readonly clashes: readonly MergeConflict[]) {
    super('Both sides changed the same thing.');
  }
}

function orUndefined<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Text with the value `wanted`, and as much of both sides' layout as can be kept. */
function textFor({ base, ours, theirs }: Fork, wanted: unknown): string {
  const regions = diff3Merge(ours.split('\n'), base.split('\n'), theirs.split('\n'), { excludeFalseConflicts: true });
  const byLine = (['a', 'b'] as const).map((side) =>
    regions.flatMap(({ ok, conflict }) => ok ?? conflict[side]).join('\n'),
  );
  const written = [...byLine, ours, theirs].filter((text) => orUndefined(() => versionOf(text)));
  const old = new Set(commentsIn(base));
  const fresh = new Set([...commentsIn(ours), ...commentsIn(theirs)].filter((comment) => !old.has(comment)));
  const lacking = (text: string): string[] => [...fresh].filter((comment) => !text.includes(comment));
  const [nearest = ours] = written.sort((a, b) => lacking(a).length - lacking(b).length);
  const text = isSame(readValue(nearest), wanted) ? nearest : rewrite(nearest, wanted);
  return [...lacking(text), text].join('\n');
}

/** A valid recipe with the changes of both sides. Throws the `Clashes` for which `choose` gives no side. */
export function mergeRecipes(fork: Fork, choose: (clash: MergeConflict) => Side | undefined): string {
  const { base, ours, theirs } = fork;
  if (ours === theirs || base === theirs) return ours;
  if (base === ours) return theirs;
  const open: MergeConflict[] = [];
  const settle = (clash: MergeConflict): unknown => {
    const side = choose(clash);
    if (!side) open.push(clash);
    return clash[side ?? 'ours'];
  };
  const wanted = mergeValues(readValue(base), readValue(ours), readValue(theirs), settle);
  // Two changes that are each valid may not be so together.
  const merged = orUndefined(() => versionOf(textFor(fork, wanted)).text);
  const text = open.length > 0 ? ours : (merged ?? (settle({ path: [], ours, theirs }) as string));
  if (open.length > 0) throw new Clashes(open);
  return text;
}

/** `onto`, with the change from `before` to `after`, which wins any clash. */
export function reapply(before: string, after: string, onto: string): string {
  return mergeRecipes({ base: before, ours: after, theirs: onto }, () => 'ours');
}
