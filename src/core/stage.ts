import type * as z from 'zod';
import type { Pool } from './pool.js';
import type { Size, Window } from './window.js';

export interface StageContext {
  /** Particular to this stage. */
  readonly seed: number;
  readonly seaLevel: number;
  /** The simulation grid, and the extent that it and every coarser layer spans. */
  readonly window: Window;
  readonly size: Size;
  readonly pool: Pool;
  /** Whether likeness matters less than speed. */
  readonly draft?: boolean;
  warn(message: string): void;
  /** Reports the share of the stage that is done; throws if the build was cancelled. */
  progress(share: number): Promise<void>;
}

/** A step of the world pass. It changes none of its inputs, and writes plain data, which can be cached. */
export interface Stage<Parameters, Reads, Writes> {
  readonly name: string;
  readonly schema: z.ZodType<Parameters>;
  readonly reads: readonly (keyof Reads & string)[];
  readonly writes: readonly (keyof Writes & string)[];
  run(parameters: Parameters, layers: Reads, context: StageContext): Promise<Writes>;
}
