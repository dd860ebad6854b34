import type { Host } from './host.js';
import type { Size, Window } from './window.js';

/** Heights for any window: noise, a file, a trained model. */
export interface Source {
  /** Changes whenever the heights do for a reason that the parameters do not show, such as a file's content. */
  readonly fingerprint: string;
  /** Whom to credit for the data. */
  readonly credits?: readonly string[];
  /** Heights in metres, row by row. A place has the same bits in every window of one spacing. */
  sample(window: Window): Float32Array;
}

export interface SourceContext {
  /** Already particular to this source's place in the recipe. */
  readonly seed: number;
  readonly size: Size;
  readonly seaLevel: number;
  /** A base or mask covers the world; an example keeps its own scale and is extended as far as needed. */
  readonly role: 'base' | 'mask' | 'example';
  readonly host: Host;
  warn(message: string): void;
}
