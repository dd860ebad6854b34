// A caller without types who misspells an option would otherwise get a result that ignores it.
import { didYouMean, InputError } from './errors.js';

/** Every key of `Options`, so that the compiler keeps a list complete. */
export type Keys<Options> = Readonly<Record<keyof Options, true>>;

/** Refuses options that the function `name` lacks. `hintFor` says what was probably meant. */
export function refuseUnknown(
  name: string,
  options: object,
  keys: Readonly<Record<string, true>>,
  hintFor: typeof didYouMean = didYouMean,
): void {
  const known = Object.keys(keys);
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new InputError(`${name} takes its options as an object, with any of: ${known.join(', ')}.`);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new InputError(`${name} has no option "${unknown}".${hintFor(unknown, known)} It has: ${known.join(', ')}.`);
}
