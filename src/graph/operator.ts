import type * as z from 'zod';
import type { inBands } from '../core/bands.js';
import type { Pool } from '../core/pool.js';
import type { Warn } from '../core/warnings.js';
import type { Size, Window } from '../core/window.js';
import { type Field, field, type Ports } from './ports.js';

/** How far from a place an operator reads its inputs. `samples` adds so many of the window's own, whatever their spacing. */
export type Reach = 'point' | { readonly metres: number; readonly samples?: number } | 'world';

export type BoundedReach = Exclude<Reach, 'world'>;
/** A bounded reach in full. */
export type Distance = Required<Exclude<Reach, string>>;

export const NO_DISTANCE: Distance = { metres: 0, samples: 0 };

/** The reach of parts that run one after another. */
export function totalOf(parts: readonly Distance[]): Distance {
  return parts.reduce(
    (sum, part) => ({ metres: sum.metres + part.metres, samples: sum.samples + part.samples }),
    NO_DISTANCE,
  );
}

/** Where an operator runs. */
export interface Frame {
  /** Particular to this use of the operator. */
  readonly seed: number;
  readonly seaLevel: number;
  /** Of the whole map. */
  readonly size: Size;
  /** The simulation grid, or in the window pass any lattice at all. */
  readonly window: Window;
}

/** What the world pass gives an operator. */
export interface Context extends Frame {
  readonly pool: Pool;
  /** Runs a loop over a grid by bands of rows, on all the threads that know it. */
  readonly inBands: typeof inBands;
  /** Whether likeness matters less than speed. */
  readonly draft?: boolean;
  /** Changes whenever the inputs do, for an operator that remembers work between runs. Absent without a cache. */
  readonly inputsKey?: string;
  readonly warn: Warn;
  /** Reports the share of the operator's work that is done; throws if the build was cancelled. */
  progress(share: number): Promise<void>;
}

/** A pure function from parameters and named inputs to named outputs. It changes none of its inputs. */
export interface Operator<Parameters, Inputs, Outputs, Given extends Frame = Context> {
  /** Its name in recipes and messages. Its seed follows from it. */
  readonly id: string;
  /** Needed only where a recipe gives them as they are. */
  readonly parameters?: z.ZodType<Parameters>;
  readonly inputs: Ports<Inputs>;
  readonly outputs: Ports<Outputs>;
  /** False for one that only gathers its inputs, or that is quicker to run than to read from a cache. */
  readonly isCached?: boolean;
  /** Default: the whole world. */
  reach?(parameters: Parameters): Reach;
  run(parameters: Parameters, inputs: Inputs, context: Given): Outputs | Promise<Outputs>;
}

/** The ports of a step that reads and writes the ground alone. */
export const HEIGHT: Ports<{ height: Field }> = { height: field('m') };

/** The samples round a window of this spacing that an operator of bounded reach reads. */
export function marginOf(reach: BoundedReach, spacing: number): number {
  return reach === 'point' ? 0 : Math.ceil(reach.metres / spacing) + (reach.samples ?? 0);
}
