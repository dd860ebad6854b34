import { type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { atan, clamp, hypot, log, RADIANS_PER_DEGREE, tan } from '../core/maths.js';
import { windowOf } from '../core/resample.js';
import { grow, type Window } from '../core/window.js';
import type { PngLayout } from '../formats/png-writer.js';
import type { CheckedRecipe, MaskName } from '../world/recipe.js';
import type { Terrain } from '../world/terrain.js';
import { MARGIN, type Shaped } from '../world/window-pass.js';
import type { WorldPass } from '../world/world-pass.js';
import { skyOcclusion } from './lighting.js';

/** The masks asked for, and the simulation grid's layers behind them, each from 0 to 1. Plain data. */
export interface MaskInputs {
  readonly names: readonly MaskName[];
  readonly fields: Partial<Record<MaskName, Grid>>;
  readonly soilTypes: Uint8Array | null;
  readonly walkableRise: number;
}

const DEEPEST_SOIL = 4;
const FLOW_DECADES = 5;

function byRootOfGreatest(grid: Grid): Grid {
  const greatest = rangeOf(grid.data)[1] || 1;
  return mapGrid(grid, (value) => Math.sqrt(value / greatest));
}

export function prepareMasks(
  { masks, walkableSlope }: CheckedRecipe['output'],
  { terrain, layers }: WorldPass,
): MaskInputs {
  const makers: Partial<Record<MaskName, () => Grid>> = {
    flow(): Grid {
      const greatest = rangeOf(layers.discharge.data)[1] || 1;
      return mapGrid(layers.discharge, (flow) => Math.max(0, 1 + log(flow / greatest) / (FLOW_DECADES * Math.LN10)));
    },
    wear: () => byRootOfGreatest(layers.wear),
    deposits: () => byRootOfGreatest(layers.deposits),
    wetness: () => terrain.cover.wetness,
    occlusion: () => skyOcclusion(layers.eroded, layers.window.spacing),
    'soil-depth': () => mapGrid(terrain.cover.soilDepth, (depth) => depth / DEEPEST_SOIL),
  };
  const names = [...new Set(masks)];
  const fields = Object.fromEntries(names.map((name) => [name, makers[name]?.()]));
  return {
    names,
    fields,
    soilTypes: names.includes('soil-type') ? layers.soilTypes : null,
    walkableRise: tan(walkableSlope * RADIANS_PER_DEGREE),
  };
}

export function maskFormat(name: MaskName): Pick<PngLayout, 'channels' | 'depth'> {
  if (name === 'normals') return { channels: 3, depth: 8 };
  return { channels: 1, depth: name === 'walkable' || name === 'soil-type' ? 8 : 16 };
}

function nearestSoilTypes(types: Uint8Array, { waters: { shores, spacing } }: Terrain, window: Window): Uint8Array {
  const ratio = window.spacing / spacing;
  return new Uint8Array(window.columns * window.rows).map((_, i) => {
    const column = clamp(Math.round((window.west + (i % window.columns)) * ratio), 0, shores.columns - 1);
    const row = clamp(
      shores.rows - 1 - Math.round((window.north - Math.floor(i / window.columns)) * ratio),
      0,
      shores.rows - 1,
    );
    return types[row * shores.columns + column];
  });
}

/** One mask for a shaped window, without its margin. */
export function drawMask(
  name: MaskName,
  terrain: Terrain,
  inputs: MaskInputs,
  { window: wider, heights, kinds }: Shaped,
): Uint8Array | Uint16Array {
  const window = grow(wider, -MARGIN);
  if (name === 'soil-type') return nearestSoilTypes(inputs.soilTypes as Uint8Array, terrain, window);
  const { channels, depth } = maskFormat(name);
  const out = new (depth === 8 ? Uint8Array : Uint16Array)(window.columns * window.rows * channels);
  const white = depth === 8 ? 255 : 65535;
  const coarse = inputs.fields[name];
  const field = coarse && windowOf(coarse, terrain.size, window).data;
  const put = (at: number, value: number): void => {
    out[at] = Math.round(clamp(value, 0, 1) * white);
  };
  for (let row = 0, i = 0; row < window.rows; row++) {
    for (let at = (row + MARGIN) * wider.columns + MARGIN, end = at + window.columns; at < end; at++, i++) {
      const [west, east, north, south] = [
        heights[at - 1],
        heights[at + 1],
        heights[at - wider.columns],
        heights[at + wider.columns],
      ];
      const eastward = (east - west) / (2 * window.spacing);
      const northward = (north - south) / (2 * window.spacing);
      const convexity = (4 * heights[at] - west - east - north - south) / window.spacing;
      if (field) put(i, name === 'occlusion' ? field[i] * (1 + 0.5 * Math.min(0, convexity)) : field[i]);
      else if (name === 'slope') put(i, atan(hypot(eastward, northward)) / (Math.PI / 2));
      else if (name === 'curvature') put(i, 0.5 + convexity);
      else if (name === 'walkable') put(i, Number(!kinds[at] && hypot(eastward, northward) <= inputs.walkableRise));
      else
        for (const [axis, part] of [-eastward, -northward, 1].entries())
          put(3 * i + axis, 0.5 + (0.5 * part) / hypot(eastward, northward, 1));
    }
  }
  return out;
}
