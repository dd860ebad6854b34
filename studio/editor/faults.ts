// Where in a recipe's text its fault is.

import type { RecipePath } from 'verdure';
import { lineOfPath, messageOf, RecipeTextError, tidyYaml } from 'verdure/internal';
import type { Failure } from '../state/editing/history.js';
import { valueAtPath } from '../state/values.js';
import { versionOf } from '../state/version.js';
import type { Mark } from './text-editor.js';

export interface Fault {
  /** From 1. */
  readonly line: number;
  readonly message: string;
  /** Its very characters, where it lies within a formula. */
  readonly span?: readonly [number, number];
}

/** The line of the key at fault. Where the text has no such key, it gives the first line that `base` lacks. */
function lineOf(path: RecipePath, text: string, written: unknown, base: string): number {
  if (path.length > 0 && valueAtPath(written, path.slice(0, 1)) !== undefined) return lineOfPath(text, path);
  const old = new Set(base.split('\n'));
  return (
    1 +
    Math.max(
      0,
      text.split('\n').findIndex((line) => !old.has(line)),
    )
  );
}

/** The text's own fault, or else why no world could be made from it. */
export function faultIn(text: string, { fault, faultPath = [] }: Partial<Failure>, base: string): Fault | undefined {
  try {
    const { written } = versionOf(text);
    return fault === undefined ? undefined : { line: lineOf(faultPath, text, written, base), message: fault };
  } catch (error) {
    return error instanceof RecipeTextError
      ? { line: error.line, message: error.problem, span: tidyYaml(text) === text ? error.span : undefined }
      : { line: 1, message: messageOf(error) };
  }
}

/** The stretch of a text that has a fault: its own characters, or else its line. */
export function markOf(text: string, { line, message, span }: Fault): Mark {
  const lines = text.split('\n').slice(0, line);
  const end = lines.join('\n').length;
  const [from, to] = span ?? [end - lines[lines.length - 1].length, end];
  return { from, to, message };
}
