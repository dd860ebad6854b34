import distance from 'leven';

/** A fault in what the user gave: a recipe, a file or an argument. Its message names the cause. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** A path that leads to nothing, as against a file that cannot be read. */
export class MissingFileError extends InputError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Refuses a stored file that a later release wrote, before anything else in it is read or changed. */
export function refuseNewer(version: unknown, known: number, source: string): void {
  if (typeof version === 'number' && version > known)
    throw new InputError(`${source}: version ${version} is newer than this Verdure reads (${known}). Upgrade Verdure.`);
}

/** ` Did you mean "x"?` for the nearest of `known`, or nothing when none is near. */
export function didYouMean(given: string, known: readonly string[]): string {
  const wanted = given.slice(0, 64).toLowerCase();
  let nearest = '';
  let least = Math.max(2, wanted.length / 2) + 0.5;
  for (const name of known) {
    const candidate = name.toLowerCase();
    const related = wanted.length > 2 && (candidate.includes(wanted) || wanted.startsWith(candidate));
    const gap = Math.min(distance(wanted, candidate), related ? 2 : Infinity);
    if (gap < least) [nearest, least] = [name, gap];
  }
  return nearest ? ` Did you mean "${nearest}"?` : '';
}

/** The error with `label` before its message, if the user is at fault. Any other stays as it is. */
export function labelledError(label: string, error: unknown): unknown {
  return error instanceof InputError ? new InputError(`${label}: ${error.message}`) : error;
}

export async function labelled<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw labelledError(label, error);
  }
}
