// What the rest of the engine needs from this folder to build on a file.

import type { GroundOptions } from './ground-options.js';
import type { Ground } from './load-ground.js';
import type { MaskPicture } from './load-mask.js';
import type { FormatHost } from './open.js';

export { groundOptions } from './ground-options.js';
export type { Ground, GroundOptions };

/** Most worlds name no file, so the readers and repairs are loaded only for one that does. */
export async function loadGround(options: GroundOptions, host: FormatHost): Promise<Ground> {
  return (await import('./load-ground.js')).loadGround(options, host);
}

export async function loadMask(options: GroundOptions, host: FormatHost): Promise<MaskPicture | null> {
  return (await import('./load-mask.js')).loadMask(options, host);
}
