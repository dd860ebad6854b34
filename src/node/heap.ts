import { setFlagsFromString } from 'node:v8';

/**
 * V8 counts arrays' bytes against a limit that it sets just above the live objects, so making and sending tiles
 * sets off one or two full collections a tile. This holds for every thread of the process, so only commands call it.
 */
export function loosenHeap(): void {
  setFlagsFromString('--heap-growing-percent=400');
}
