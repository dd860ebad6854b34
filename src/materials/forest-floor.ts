import { smoothstep } from '../core/maths.js';
import type { ForestFloor } from './rules.js';

/** Trees a hectare at which the floor begins, and at which it is whole. */
export const FLOOR_DENSITIES = [25, 110] as const;

/**
 * Turns open ground into forest under the woods that masks place. `woods` are pairs of a mask and its trees a hectare, and
 * `spared` is where the recipe leaves the forest out. The layers still sum to 255.
 */
export function layFloor(
  { forest, open, opacity }: ForestFloor,
  layers: readonly Uint8Array[],
  kinds: Uint8Array,
  woods: readonly Float32Array[],
  spared?: Float32Array,
): void {
  for (let i = 0; i < kinds.length; i++) {
    let trees = 0;
    for (let wood = 0; wood < woods.length; wood += 2) trees += woods[wood][i] * woods[wood + 1][i];
    if (kinds[i] !== 0 || trees <= FLOOR_DENSITIES[0]) continue;
    const share = opacity * smoothstep(...FLOOR_DENSITIES, trees) * (1 - (spared?.[i] ?? 0));
    for (const layer of open) {
      const taken = Math.round(share * layers[layer][i]);
      layers[layer][i] -= taken;
      layers[forest][i] += taken;
    }
  }
}
