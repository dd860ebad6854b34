// What a plug-in is handed, so that it imports nothing, and what it gives back.

import * as z from 'zod';
import type { Grid } from '../core/grid.js';
import { random } from '../core/hash.js';
import { atan2, clamp, cos, exp, hypot, lerp, log, pow, sin, smoothstep, tan } from '../core/maths.js';
import { type Noise, noiseGrid } from '../core/noise.js';
import { filePath, flag, pointSchema, quantity, share, wholeNumber } from '../core/parameter.js';
import type { Window } from '../core/window.js';
import type { MaskOperator } from '../export/masks/mask.js';
import { type TargetOperator, targetResolution } from '../export/targets/target.js';
import { formulaParameter, maskParameter, sourceParameter, stepParameter } from '../graph/operands.js';
import type { Frame, Reach } from '../graph/operator.js';
import { field } from '../graph/ports.js';
import type { Declaration, SourceOperator } from '../graph/registry.js';
import { samplesOf } from '../steps/common/samples.js';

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
  filePath,
  point: pointSchema,
  resolution: targetResolution,
  field,
  maskParameter,
  formulaParameter,
  sourceParameter,
  stepParameter,
  /** A value for each sample of a window, from its place in metres. */
  samples: samplesOf,
  /** Fractal noise of about -1 to 1 for each sample of a window. */
  noise: (window: Window, noise: Noise): Float32Array => noiseGrid(window, noise).data,
  random,
  /** Unlike those of `Math`, these give the same bits in every runtime. */
  maths: { sin, cos, tan, atan2, exp, log, pow, hypot, clamp, lerp, smoothstep },
} as const;

/** The schemas and helpers that a plug-in's function is called with. */
export type PluginKit = typeof KIT;

/** Each operator's parameters are its own, and a list cannot tell them apart. */
type AnySchema = z.ZodObject<Record<string, z.ZodAny>>;

/** An operator as a plug-in writes it, with `parameters` only if it has any. */
export type PluginOperator<Operator> = Omit<Operator, 'parameters'> & { readonly parameters?: z.ZodObject };

/** A step, in the part of its shape that plug-ins can rely on. Its inputs and its result lie on `context.window`. */
export interface PluginStep<Parameters extends z.ZodObject = z.ZodObject> extends Declaration<Parameters> {
  /** Layers by name, each a `field` of its unit. Default: `height` alone. */
  readonly inputs?: Readonly<Record<string, { readonly kind: string; readonly unit: string }>>;
  reach(parameters: z.output<Parameters>): Reach;
  /** Looks at the whole simulation grid once, and gives plain data for every `run`. */
  survey?(parameters: z.output<Parameters>, inputs: Readonly<Record<string, Grid>>, context: Frame): unknown;
  /** West, south, east and north of all that it can change. */
  bounds?(
    parameters: z.output<Parameters>,
    context: Pick<Frame, 'size'> & { readonly surveyed: unknown },
  ): readonly [number, number, number, number] | null;
  /** Only a step that reaches the whole world may be asynchronous. */
  run(
    parameters: z.output<Parameters>,
    inputs: Readonly<Record<string, Grid>>,
    context: Frame & { readonly surveyed: unknown },
  ): { height: Pick<Grid, 'data'> } | Promise<{ height: Pick<Grid, 'data'> }>;
}

/** The operators that a plug-in adds. */
export interface PluginOperators {
  readonly sources?: readonly PluginOperator<SourceOperator<AnySchema>>[];
  readonly steps?: readonly PluginOperator<PluginStep<AnySchema>>[];
  readonly masks?: readonly PluginOperator<MaskOperator<AnySchema>>[];
  readonly targets?: readonly PluginOperator<TargetOperator<AnySchema>>[];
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
