import { widened } from '../../core/geometry.js';
import { lerp } from '../../core/maths.js';
import { partIn, rowStart, type Window } from '../../core/window.js';
import type { Painted } from '../../materials/paint.js';
import type { Lock, StoredLevel } from './area.js';
import { mixIn } from './blend.js';
import { forCorners, levelFor, nearestIn } from './samples.js';

/** Old paint fades out over this many samples round a lock. */
export const FEATHER: number = 3;
const FULL = 255;
const SEA = 0;

export function keepBiomes(ids: Uint8Array, window: Window, { palette, levels, box }: Lock): void {
  const [level, part] = [levelFor(levels, window.spacing), partIn(window, box)];
  if (!palette || !part) return;
  const own = level.biomeNames.map((name) => palette.biomeNames.indexOf(name));
  const kept = nearestIn(level.biomes, level.window, part);
  for (let row = 0, i = 0; row < part.rows; row++) {
    for (let column = 0, at = rowStart(window, part, row); column < part.columns; column++, at++, i++) {
      // The sea is where the water is, and a biome that the table has lost gives way to the table's own.
      if (ids[at] !== SEA && own[kept[i]] > SEA) ids[at] = own[kept[i]];
    }
  }
}

function keepLayers(
  layers: Painted['layers'],
  names: readonly string[],
  window: Window,
  lock: Lock,
  level: StoredLevel,
): void {
  const feather = FEATHER * level.window.spacing;
  const part = partIn(window, widened(lock.box, feather));
  if (!part) return;
  const shares = new Float32Array(part.columns * part.rows);
  mixIn(shares, part, { box: lock.box, blend: feather }, 1, () => new Float32Array(shares.length).fill(1));
  const stored = names.map((name) => (Object.hasOwn(level.layers, name) ? level.layers[name] : undefined));
  const kept = new Float32Array(stored.length * shares.length);
  forCorners(level.window, part, (sample, corner, weight) => {
    for (let layer = 0; layer < stored.length; layer++)
      kept[stored.length * sample + layer] += weight * (stored[layer]?.[corner] ?? 0);
  });
  for (let row = 0, i = 0; row < part.rows; row++) {
    for (let column = 0, at = rowStart(window, part, row); column < part.columns; column++, at++, i++) {
      let [left, most, lost] = [FULL, 0, FULL];
      for (let layer = 0; layer < layers.length; layer++) lost -= kept[layers.length * i + layer];
      for (let layer = 0; layer < layers.length; layer++) {
        // A material that the recipe has lost gives way to the world's own paint.
        const old = kept[layers.length * i + layer] + (lost < 0.5 ? 0 : (layers[layer][at] * lost) / FULL);
        layers[layer][at] = Math.round(lerp(layers[layer][at], old, shares[i]));
        left -= layers[layer][at];
        if (layers[layer][at] > layers[most][at]) most = layer;
      }
      layers[most][at] += left;
    }
  }
}

/** Puts a lock's biomes and paint into a window's. In another season the paint is the world's own, so that snow falls on it. */
export function keepPaint({ biomes, layers }: Painted, names: readonly string[], window: Window, lock: Lock): void {
  if (!lock.palette) return;
  const level = levelFor(lock.levels, window.spacing);
  keepBiomes(biomes, window, lock);
  if (level.season === lock.palette.season && Object.keys(level.layers).length > 0)
    keepLayers(layers, names, window, lock, level);
}
