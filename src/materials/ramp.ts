import * as z from 'zod';
import { channelsOf } from '../core/colour.js';
import { clamp, lerp } from '../core/maths.js';
import { colour, flag, quantity, share } from '../core/parameter.js';
import type { ColourRamp } from './material.js';

const MAX_COLOURS = 64;
/** Entries of a palette. */
export const RAMP_STEPS: number = 1024;

const value = (description: string): z.ZodNumber => quantity('', -1e7, 1e7, description);

/** All of a ramp but what it runs over. */
export const rampShape = {
  colours: z.array(colour('A colour.')).min(2).max(MAX_COLOURS).describe('From the lowest value to the highest.'),
  between: z
    .tuple([value('Gives the first colour.'), value('Gives the last, or with repeat the first again.')])
    .describe('The values that the colours are spread evenly over. Default: 0 to 1.')
    .optional(),
  stops: z
    .array(value('Gives its colour.'))
    .min(2)
    .max(MAX_COLOURS)
    .describe('A rising value for each colour, in place of between.')
    .optional(),
  sharpness: share('0 turns each colour evenly into the next; 1 gives bands with hard edges.').default(0),
  repeat: flag('Repeats the colours for ever, as beds of rock do.').default(false),
};

export type RampRecipe = z.output<z.ZodObject<typeof rampShape>>;

export function rampFault({ colours, between, stops }: RampRecipe): [key: string, message: string] | undefined {
  if (stops && between) return ['stops', 'give either stops or between'];
  if (between && between[0] === between[1]) return ['between', 'the two values must differ'];
  if (stops && stops.length !== colours.length)
    return ['stops', `there are ${colours.length} colours, but ${stops.length} stops`];
  if (stops?.some((stop, index) => index > 0 && stop <= stops[index - 1]))
    return ['stops', 'each stop must be above the one before'];
  return undefined;
}

/** The value of each colour. A ramp that repeats ends on its first colour again. */
export function knotsOf({ colours, between: [from, to] = [0, 1], stops, repeat }: RampRecipe): number[] {
  const gaps = colours.length - (repeat ? 0 : 1);
  if (!stops) return Array.from({ length: gaps + 1 }, (_, index) => lerp(from, to, index / gaps));
  return repeat ? [...stops, lerp(stops[0], stops[gaps - 1], gaps / (gaps - 1))] : stops;
}

/** The values at positions 0 and 1. */
export function rampSpan(ramp: RampRecipe): [number, number] {
  const knots = knotsOf(ramp);
  return [knots[0], knots[knots.length - 1]];
}

export function rampOf(ramp: RampRecipe): ColourRamp {
  const [from, to] = rampSpan(ramp);
  const positions = knotsOf(ramp).map((knot) => (knot - from) / (to - from));
  const colours = positions.map((_, index) => channelsOf(ramp.colours[index % ramp.colours.length]));
  const palette = new Uint8Array(3 * RAMP_STEPS);
  for (let step = 0, knot = 0; step < RAMP_STEPS; step++) {
    const position = step / (RAMP_STEPS - 1);
    while (knot < positions.length - 2 && position > positions[knot + 1]) knot++;
    const along = (position - positions[knot]) / (positions[knot + 1] - positions[knot]);
    const turned = clamp(0.5 + (along - 0.5) / Math.max(1 - ramp.sharpness, 1e-6), 0, 1);
    for (let channel = 0; channel < 3; channel++)
      palette[3 * step + channel] = Math.round(lerp(colours[knot][channel], colours[knot + 1][channel], turned));
  }
  return { palette, between: [from, to], isRepeated: ramp.repeat };
}
