import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import { sizeOf } from '../core/window.js';
import type { Base } from '../landform/base.js';
import type { Relief } from '../landform/detail.js';
import type { Soil } from '../landform/soil.js';
import type { Original } from '../water/water.js';
import type { Plan } from './plan.js';

/** Splits the ground into the part that is still the base file and the rest, so that the file keeps all its samples. */
export function originalOf(
  { ground, recipe: { erosion, size } }: Plan,
  { base: whole, firstLayer, firstLayerShare, shield }: Base,
  eroded: Grid,
): Original | null {
  if (!ground) return null;
  const left = (i: number): number =>
    (firstLayerShare?.data[i] ?? 1) * (erosion.enabled ? 1 - erosion.strength * (1 - (shield?.data[i] ?? 0)) : 1);
  const share = mapGrid(whole, (_, i) => left(i));
  const [least, most] = rangeOf(share.data);
  if (least === 0 && most === 0) return null;
  const file = (firstLayer ?? whole).data;
  return {
    grid: ground.grid,
    size,
    share: least === most ? createGrid(2, 2, most) : share,
    rest: mapGrid(eroded, (height, i) => height - share.data[i] * file[i]),
  };
}

/** The pyramid of detail starts from how much of the neighbourhood drains through each cell. */
function startingFlow(wetness: Grid): Grid {
  return mapGrid(wetness, (value) => 1 + 30 * value * value * value);
}

export function reliefOf({ recipe, window }: Plan, eroded: Grid, original: Original | null, earth: Soil): Relief {
  return {
    seed: seedFor(recipe.seed, 'detail'),
    size: sizeOf(window),
    spacing: window.spacing,
    heights: original?.rest ?? eroded,
    original: original && { grid: original.grid, size: original.size, share: original.share },
    flow: startingFlow(earth.wetness),
    vigour: earth.vigour,
    ledges: earth.ledges,
    dips: earth.dips,
    roughness: recipe.detail.roughness,
    gullies: recipe.detail.gullies ?? 1,
    strata: recipe.erosion.enabled ? recipe.erosion.strata : 0,
  };
}
