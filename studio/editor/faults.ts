// Where in a recipe's text its fault is.
import { lineOfPath, messageOf, RecipeTextError } from 'verdure/internal';
import { valueAtPath } from '../state/values.js';
import { versionOf } from '../state/version.js';

export interface Fault {
  /** From 1. */
  readonly line: number;
  readonly message: string;
}

/**
 * The line that a message from making the world speaks of. Such messages are for people, and begin with a key or a file,
 * so this only points the way. Failing that it gives the first line that `base` lacks.
 */
function lineOf(message: string, text: string, written: unknown, base: string): number {
  const [subject = ''] = /^[^:]*/.exec(message) ?? [];
  const path = subject.split(' ')[0].replaceAll(']', '').split(/[.[]/);
  if (valueAtPath(written, path.slice(0, 1)) !== undefined) return lineOfPath(text, path);
  const [lines, old] = [text.split('\n'), new Set(base.split('\n'))];
  const named = lines.findIndex((line) => line.includes(subject));
  return 1 + Math.max(0, named < 0 ? lines.findIndex((line) => !old.has(line)) : named);
}

/** The text's own fault, or else `failure`, which is why no world could be made from it. */
export function faultIn(text: string, failure: string | undefined, base: string): Fault | undefined {
  try {
    const { written } = versionOf(text);
    return failure === undefined ? undefined : { line: lineOf(failure, text, written, base), message: failure };
  } catch (error) {
    return error instanceof RecipeTextError
      ? { line: error.line, message: error.problem }
      : { line: 1, message: messageOf(error) };
  }
}
