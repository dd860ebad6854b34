// Keys that several steps take. The studio lets them be dragged on the ground, by these names.
import * as z from 'zod';
import type { Point } from '../../core/geometry.js';
import { pointSchema, quantity } from '../../core/parameter.js';
import type { Size } from '../../core/window.js';

export const LONGEST: number = 1e7;
export const HIGHEST: number = 20_000;

export const atKey = pointSchema.describe('Its middle. Default: the middle of the map.').optional();
export const rotationKey = quantity('°', -360, 360, 'Clockwise from north.').default(0);

export function length(description: string, least: number = 0): z.ZodNumber {
  return quantity('m', least, LONGEST, description);
}

/** One length, or a width and a height. */
export function sizeKey(description: string): z.ZodOptional<z.ZodType<number | [number, number]>> {
  const side = length('Length of a side.', 0.1);
  return z
    .union([side, z.tuple([side, side])])
    .meta({ unit: 'm', description })
    .optional();
}

/** A height above zero rather than a length, so a stamp of another size keeps it. */
export function elevation(description: string): z.ZodNumber {
  return z.number().min(-HIGHEST).max(HIGHEST).meta({ unit: 'm', description, isElevation: true });
}

export function middleOf(at: Point | undefined, size: Size): Point {
  return at ?? [size[0] / 2, size[1] / 2];
}
