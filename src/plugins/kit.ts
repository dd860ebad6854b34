// What a plug-in is handed, so that it imports nothing, and what it gives back.
import * as z from 'zod';
import { random } from '../core/hash.js';
import { atan2, clamp, cos, exp, hypot, lerp, log, pow, sin, smoothstep, tan } from '../core/maths.js';
import { type Noise, noiseGrid } from '../core/noise.js';
import { flag, pointSchema, quantity, share, wholeNumber } from '../core/parameter.js';
import type { Window } from '../core/window.js';
import type { MaskOperator } from '../export/masks/mask.js';
import { type TargetOperator, targetResolution } from '../export/targets/target.js';
import { field } from '../graph/ports.js';
import type { SourceOperator, StepOperator } from '../graph/registry.js';

function samples(
  { columns, rows, west, north, spacing }: Window,
  valueAt: (x: number, y: number, index: number) => number,
): Float32Array {
  const values = new Float32Array(columns * rows);
  for (let row = 0, i = 0; row < rows; row++)
    for (let column = 0; column < columns; column++, i++)
      values[i] = valueAt((west + column) * spacing, (north - row) * spacing, i);
  return values;
}

export const KIT = {
  /** The parts of zod that describe what a recipe can hold. */
  z: {
    strictObject: z.strictObject,
    object: z.object,
    number: z.number,
    int: z.int,
    string: z.string,
    boolean: z.boolean,
    enum: z.enum,
    literal: z.literal,
    array: z.array,
    tuple: z.tuple,
    record: z.record,
    union: z.union,
  },
  quantity,
  wholeNumber,
  share,
  flag,
  point: pointSchema,
  resolution: targetResolution,
  field,
  /** A value for each sample of a window, from its place in metres. */
  samples,
  /** Fractal noise of about -1 to 1 for each sample of a window. */
  noise: (window: Window, noise: Noise): Float32Array => noiseGrid(window, noise).data,
  random,
  /** Unlike those of `Math`, these give the same bits in every runtime. */
  maths: { sin, cos, tan, atan2, exp, log, pow, hypot, clamp, lerp, smoothstep },
} as const;

/** The schemas and helpers that a plug-in's function is called with. */
export type PluginKit = typeof KIT;

/** Each operator's parameters are its own, and a list cannot tell them apart. */
type AnyParameters = z.ZodObject<Record<string, z.ZodAny>>;
/** Parameters may be left out where there are none, and a step's ports where it reads and writes the ground alone. */
type Written<Operator, Keys extends keyof Operator = never> = Omit<Operator, Keys | 'parameters'> &
  Partial<Pick<Operator, Keys>> & { readonly parameters?: z.ZodObject };

/** The operators that a plug-in adds. */
export interface PluginOperators {
  readonly sources?: readonly Written<SourceOperator<AnyParameters>>[];
  readonly steps?: readonly Written<StepOperator<z.output<AnyParameters>>, 'inputs' | 'outputs'>[];
  readonly masks?: readonly Written<MaskOperator<AnyParameters>>[];
  readonly targets?: readonly Written<TargetOperator<AnyParameters>>[];
}

/**
 * The default export of a plug-in's file.
 *
 * @example
 * ```js
 * export default ({ samples }) => ({
 *   sources: [{ id: 'ramp', description: 'Rises to the east.', open: () => ({ sample: (window) => samples(window, (x) => x / 10) }) }],
 * });
 * ```
 */
export type PluginFunction = (kit: PluginKit) => PluginOperators | Promise<PluginOperators>;
