import type * as z from 'zod';
import { InputError } from './errors.js';

/** Checks a value against a schema, and fills in the defaults. The first fault is thrown, with its key. */
export function checked<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new InputError(path.length > 0 ? `${path.join('.')}: ${message}` : message);
}
