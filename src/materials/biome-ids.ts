// Each sample's biome: by the table, and then by the recipe's masks.
import { windowAt } from '../core/resample.js';
import type { TerrainKernels } from '../core/terrain-kernels.js';
import { copyPart, type Size, type Window } from '../core/window.js';
import { groundAt, masksAt } from '../masks/evaluate.js';
import type { Mask, MaskGround } from '../masks/mask.js';
import type { Shaped } from '../water/shaped-window.js';
import type { Cover } from './cover.js';

export interface BiomeInputs {
  readonly cover: Cover;
  /** An output for each of the cover's placed biomes; null if there are none. */
  readonly biomeMask: Mask | null;
  readonly size: Size;
  readonly seaLevel: number;
}

/** A shaped window, and as much ground round it as the recipe's masks read. */
export interface Canvas {
  readonly shaped: Shaped;
  readonly ground: MaskGround;
}

/** Addresses of a window's samples. The climate is in floats, and the rest in bytes. */
export interface BiomesAt {
  readonly kinds: number;
  readonly warmth: number;
  readonly rain: number;
  readonly ids: number;
  /** Each placed biome's share, from 0 to 255. */
  readonly shares: readonly number[];
}

export function biomesAt(
  kernels: TerrainKernels,
  { cover, biomeMask, size, seaLevel }: BiomeInputs,
  { shaped, ground }: Canvas,
  window: Window,
): BiomesAt {
  const { call } = kernels;
  const { temperatureEdges, rainEdges } = cover;
  const count = window.columns * window.rows;
  const [warmth, rain] = [cover.warmth, cover.rain].map((grid) => windowAt(kernels, grid, size, window, 'linear'));
  const [kinds, ids, ...shares] = Array.from({ length: 2 + cover.placed.length }, () => kernels.allocate(count));
  copyPart(shaped.kinds, shaped.window, kernels.u8(kinds, count), window, window);
  kernels.scope(() => {
    const cells = kernels.floats(count);
    copyPart(shaped.heights, shaped.window, kernels.f32(cells, count), window, window);
    call.coolWithHeight(warmth, cells, count, seaLevel, cover.lapse);
    kernels.f32(cells, count).fill(0);
    call.addBands(cells, warmth, count, kernels.put(temperatureEdges), temperatureEdges.length, rainEdges.length + 1);
    call.addBands(cells, rain, count, kernels.put(rainEdges), rainEdges.length, 1);
    call.lookUpBiomes(ids, cells, kinds, kernels.put(cover.ids), count);
    if (!biomeMask) return;
    const masks = masksAt(kernels, biomeMask, window, groundAt(kernels, biomeMask, window, ground));
    for (const [index, { id }] of cover.placed.entries()) call.placeBiome(ids, shares[index], masks[index], id, count);
  });
  return { kinds, warmth, rain, ids, shares };
}
