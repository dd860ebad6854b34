import type { RecipePath } from './errors.js';

/** The kind of a warning. Messages may be reworded in any release; codes stay, and more may be added. */
export type WarningCode =
  // A key, mark or stroke changes nothing.
  | 'no-effect'
  // A file left something open, or was repaired.
  | 'file-assumed'
  | 'height-range-assumed'
  | 'voids-filled'
  | 'file-repaired'
  // The world is not quite what the recipe asks for.
  | 'heights-clipped'
  | 'placement'
  | 'road'
  | 'river-blocked'
  | 'lake'
  | 'sites-apart'
  | 'lock'
  // The build and its machine.
  | 'target-limit'
  | 'resources'
  | 'tiles-remade'
  | 'file-kept'
  | 'farm'
  // From a plug-in that gives no code.
  | 'other';

export interface Warning {
  readonly code: WarningCode;
  readonly message: string;
  /** @internal */
  readonly recipePath?: RecipePath;
}

/** Tells the user of something that does not stop the work. The code defaults to `other`. A key of the recipe gives the message its line. */
export type Warn = (message: string, code?: WarningCode, recipePath?: RecipePath) => void;

/** A `warn` that adds to a list. */
export function warningInto(warnings: Warning[]): Warn {
  return (message, code = 'other', recipePath) =>
    void warnings.push({ code, message, ...(recipePath && { recipePath }) });
}

export function messagesOf(warnings: readonly Warning[]): string[] {
  return warnings.map(({ message }) => message);
}

/** As `--json` prints them: the messages, and their codes in the same order. */
export function warningsJson(warnings: readonly Warning[]): { warnings: string[]; warningCodes: WarningCode[] } {
  return { warnings: messagesOf(warnings), warningCodes: warnings.map(({ code }) => code) };
}
