import distance from 'leven';

/** Keys and places in lists, from the top of a recipe down. */
export type RecipePath = readonly (string | number)[];

/** The kind of an InputError. Messages may be reworded in any release; codes stay, and more may be added. */
export type ErrorCode =
  | 'bad-input'
  | 'bad-recipe'
  | 'missing-file'
  | 'damaged-file'
  | 'needs-gdal'
  | 'lock-change'
  | 'cannot-place'
  | 'plugin-failed';

/** What a program can read of an InputError. */
export interface ErrorDetails {
  readonly code?: ErrorCode;
  /** The key of the recipe that is at fault, where one is. */
  readonly recipePath?: RecipePath;
  /** The file that the message names first. @internal */
  readonly file?: string;
}

/**
 * A fault in what the user gave: a recipe, a file or an argument. Its message names the cause.
 *
 * @example
 * ```ts
 * import { generate, InputError } from 'verdure';
 *
 * try {
 *   await generate({ size: -1 });
 * } catch (error) {
 *   if (error instanceof InputError) console.log(error.code, error.recipePath); // bad-recipe [ 'size' ]
 * }
 * ```
 */
export class InputError extends Error {
  override readonly name: string = 'InputError';
  readonly code: ErrorCode;
  /** The key of the recipe that is at fault, where one is, as in `['roads', 2]`. */
  readonly recipePath?: RecipePath;
  /** @internal */
  readonly file?: string;

  constructor(message?: string, details: ErrorDetails & ErrorOptions = {}) {
    super(message, details);
    this.code = details.code ?? (details.recipePath ? 'bad-recipe' : 'bad-input');
    this.recipePath = details.recipePath;
    this.file = details.file;
  }
}

/** A path that leads to nothing, as against a file that cannot be read. */
export class MissingFileError extends InputError {
  constructor(message: string, details?: ErrorDetails) {
    super(message, { ...details, code: 'missing-file' });
  }
}

/** A file that is cut short or corrupt, of which another copy may be sound. */
export function damagedFile(message: string): InputError {
  return new InputError(message, { code: 'damaged-file' });
}

/** An InputError as plain data. An error that is sent to another thread or machine keeps only its message. */
export interface ErrorData extends ErrorDetails {
  readonly message: string;
}

/** @internal */
export function errorData({ message, code, recipePath, file }: InputError): ErrorData {
  return { code, message, recipePath, file };
}

export function errorFromData(data: ErrorData): InputError {
  return new InputError(data.message, data);
}

/** As in `roads[2].width`. */
export function dotted(path: RecipePath): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index > 0 ? `.${step}` : step)).join('');
}

/** A fault of one key of the recipe, with which its message begins. */
export function keyError(recipePath: RecipePath, problem: string, code?: ErrorCode): InputError {
  return new InputError(`${dotted(recipePath)}: ${problem}`, { code, recipePath });
}

/** A fault of an entry of the recipe. Its message begins with the entry's label, such as `roads[2] (pass)`. */
export function entryError(
  entry: { label: string; recipePath?: RecipePath },
  problem: string,
  code?: ErrorCode,
): InputError {
  return new InputError(`${entry.label}: ${problem}`, { code, recipePath: entry.recipePath });
}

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

/** The error with a key of the recipe, or `label` for it, before its message, if the user is at fault. Any other stays as it is. */
export function labelledError(recipePath: RecipePath, error: unknown, label: string = dotted(recipePath)): unknown {
  const isVague = error instanceof InputError && error.code === 'bad-input';
  return prefixed(label, error, { recipePath, file: undefined, ...(isVague && { code: 'bad-recipe' }) });
}

/** The error with `label` before its message, if the user is at fault. It keeps its code. */
export function prefixed(label: string, error: unknown, details?: ErrorDetails): unknown {
  if (!(error instanceof InputError)) return error;
  return errorFromData({ ...errorData(error), ...details, message: `${label}: ${error.message}` });
}

/** The error as one about a key of the recipe, with its message as it is. */
export function located(recipePath: RecipePath, error: unknown): unknown {
  return error instanceof InputError ? errorFromData({ ...errorData(error), recipePath }) : error;
}

export async function labelled<Result>(
  recipePath: RecipePath,
  work: () => Promise<Result>,
  label?: string,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw labelledError(recipePath, error, label);
  }
}
