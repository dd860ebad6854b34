import { channelsOf } from '../../core/colour.js';
import { hypot } from '../../core/maths.js';
import { windowOver } from '../../core/window.js';
import type { Terrain } from '../../world/terrain.js';
import { paintWindow } from '../../world/window/paint.js';
import { shapeWindow } from '../../world/window/window-pass.js';

/** Samples a side on which the layers' areas are measured. */
const CENSUS = 257;
/** A layer that the recipe colours or adds was asked for, so it counts this many times its area. */
const OWN_WORTH = 20;

/**
 * For each layer, the one that stands for it among at most `most`. One after another, the layer whose loss shows least goes
 * into the nearest in colour.
 */
export function mergedLayers(terrain: Terrain, most: number): number[] {
  const { materials } = terrain;
  let into = [...materials.keys()];
  if (materials.length <= most) return into;
  const { layers } = paintWindow(terrain, shapeWindow(terrain, windowOver(terrain.size, CENSUS)));
  const worth = layers.map(
    (weights, index) => weights.reduce((sum, weight) => sum + weight, 1) * (materials[index].isNatural ? 1 : OWN_WORTH),
  );
  const colours = materials.map(({ colour }) => channelsOf(colour));
  const loss = ([from, to]: readonly number[]): number => {
    const [red, green, blue] = colours[from].map((value, channel) => value - colours[to][channel]);
    return worth[from] * (1 + hypot(red, green, blue));
  };
  for (let kept = into; kept.length > most; kept = [...new Set(into)]) {
    const pairs = kept.flatMap((from) => kept.filter((to) => to !== from).map((to) => [from, to]));
    const [from, to] = pairs.reduce((best, pair) => (loss(pair) < loss(best) ? pair : best));
    into = into.map((own) => (own === from ? to : own));
    worth[to] += worth[from];
  }
  return into;
}
