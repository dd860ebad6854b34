import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // V8 counts arrays' bytes against a limit just above the live objects, so every few strips set off a full collection.
  '--heap-growing-percent=400',
  '--min-semi-space-size=16',
  // A build runs much code for a second or two. With the defaults, compiling it is a fifth of the work.
  '--max-inlined-bytecode-size-cumulative=500',
  '--no-turbo-loop-peeling',
];

/** Suits V8 to a build; no result changes. It holds for every thread of the process, so only commands call it. */
export function tuneV8(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
