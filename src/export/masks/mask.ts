import * as z from 'zod';
import type { Grid } from '../../core/grid.js';
import type { Window } from '../../core/window.js';
import type { Declaration } from '../../graph/registry.js';

/** What the world pass found. Each grid spans the map, and all but the climate's lie on `window`, the simulation grid. */
export interface WorldLayers {
  readonly window: Window;
  /** In metres, as are `wear`, `deposits` and `soilDepth`. */
  readonly height: Grid;
  readonly wear: Grid;
  readonly deposits: Grid;
  readonly soilDepth: Grid;
  /** Places in the `soilTypes` of world.json. */
  readonly soilTypes: Uint8Array;
  /** In m³ a second. */
  readonly discharge: Grid;
  /** From 0 to 1. */
  readonly wetness: Grid;
  /** Yearly means, in °C and mm. */
  readonly temperature: Grid;
  readonly precipitation: Grid;
}

/** A window of the finished ground. Each array has a value for each sample, row by row from the north-west. */
export interface MaskWindow {
  readonly window: Window;
  readonly seaLevel: number;
  /** In degrees, from the recipe. */
  readonly walkableSlope: number;
  readonly heights: Float32Array;
  /** Above 0 under the sea, a lake or a river. */
  readonly wet: Uint8Array;
  /** The rise in metres for each metre to the east, and to the north. */
  readonly eastward: Float64Array;
  readonly northward: Float64Array;
  /** How much that rise falls across a sample: above 0 on ridges, and below 0 in hollows. */
  readonly convexity: Float64Array;
  /** How the rivers move: two values a sample, east and north in tenths of a metre a second; and foam from 0 to 255. */
  currents(): { readonly velocity: Int8Array; readonly whitewater: Uint8Array };
  /** The grid that `prepare` gave, at these samples. */
  readonly field: Float32Array;
}

/** A picture that `output.masks` can ask for. */
export interface MaskOperator<Parameters extends z.ZodObject = z.ZodObject, Id extends string = string>
  extends Declaration<Parameters, Id> {
  /** Default: 1, which is grey. */
  readonly channels?: 1 | 3;
  /** Bits in a channel. Default: 16. */
  readonly depth?: 8 | 16;
  /** Whether the prepared grid holds classes, which must not be interpolated. */
  readonly isCategorical?: boolean;
  /** Runs once, for a mask that needs the whole map, and gives a grid that spans it. */
  prepare?(parameters: z.output<Parameters>, layers: WorldLayers): Grid;
  /** Values from 0 to 1, channel by channel for each sample. A place must get the same value in every window. */
  draw(parameters: z.output<Parameters>, ground: MaskWindow): ArrayLike<number>;
}

/** Gives a mask's functions the types of its parameters, of which it has none by default. */
export function defineMask<const Id extends string, Parameters extends z.ZodObject = z.ZodObject<Record<never, never>>>(
  mask: Omit<MaskOperator<Parameters, Id>, 'parameters'> & { readonly parameters?: Parameters },
): MaskOperator<Parameters, Id> {
  return { parameters: z.strictObject({}) as never, ...mask };
}
