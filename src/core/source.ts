import type { Box } from './geometry.js';
import type { Grid } from './grid.js';
import type { Host } from './host.js';
import type { Pool } from './pool.js';
import type { Warn } from './warnings.js';
import type { Size, Window } from './window.js';

/** A source as plain data, which keeps all of its samples on any thread. */
export interface Portable {
  readonly kind: 'grid' | 'noise' | 'flat' | 'patch' | 'drawing';
  readonly data: object;
  /** It is 0 beyond this. */
  readonly box?: Box;
}

/** Heights for any window: noise, a file, a trained model. */
export interface Source {
  /** Changes whenever the heights do for a reason that the parameters do not show, such as a file's content. */
  readonly fingerprint?: string;
  /** Whom to credit for the data. */
  readonly credits?: readonly string[];
  /** Heights in metres, row by row. A place has the same bits in every window of one spacing. */
  sample(window: Window): Float32Array;
  /** The values that give 0 and 1 in a mask. Default: its least and greatest on the map. */
  readonly fullRange?: readonly [number, number];
  /** @internal */
  portable?(): Portable;
  /** The same bits, from worker threads. @internal */
  sampleOn?(pool: Pool, window: Window): Promise<Float32Array>;
}

/** The world that a source is opened for. */
export interface SourceContext {
  /** Already particular to this source's place in the recipe. */
  readonly seed: number;
  readonly size: Size;
  readonly seaLevel: number;
  /** The base, a later layer or a mask covers the world; an example keeps its own scale and is extended as far as needed. */
  readonly role: 'base' | 'layer' | 'mask' | 'example';
  /** @internal */
  readonly host: Host;
  /** Whether likeness matters less than speed. */
  readonly draft?: boolean;
  readonly warn: Warn;
}

export async function sampleSource(source: Source, window: Window, pool: Pool): Promise<Grid> {
  const data = source.sampleOn && pool.threads > 1 ? await source.sampleOn(pool, window) : source.sample(window);
  return { columns: window.columns, rows: window.rows, data };
}
