import * as z from 'zod';

/** A bounded number with its unit ('' for none) and description; add `.default()` or `.optional()`. */
export function quantity(unit: string, least: number, greatest: number, description: string): z.ZodNumber {
  return z.number().min(least).max(greatest).meta({ unit, description });
}

export function wholeNumber(least: number, greatest: number, description: string): z.ZodNumber {
  return z.number().int().min(least).max(greatest).meta({ description });
}

export function share(description: string): z.ZodNumber {
  return quantity('', 0, 1, description);
}

export function flag(description: string): z.ZodBoolean {
  return z.boolean().meta({ description });
}

/** The path of a file beside the recipe, which the studio then keeps, renames and downloads with the world. */
export function filePath(description: string): z.ZodString {
  return z.string().min(1).meta({ control: 'file', description });
}

const coordinate = quantity('m', -1e7, 1e7, 'From the south-west corner.');

export const pointSchema = z.tuple([coordinate, coordinate]);

export function colour(description: string): z.ZodString {
  return z
    .string()
    .regex(/^#[0-9a-fA-F]{6}$/, "expected a colour such as '#5d8541', in quotes")
    .meta({ control: 'colour', description });
}
