import type { Grid } from '../../core/grid.js';
import { clamp } from '../../core/maths.js';
import { windowOf } from '../../core/resample.js';
import { grow, type Window } from '../../core/window.js';
import type { PngLayout } from '../../formats/png-writer.js';
import { codeOf, type OperatorRef, operatorNamed, refTo } from '../../graph/registry.js';
import { maskIn } from '../../masks/evaluate.js';
import type { Mask } from '../../masks/mask.js';
import { MARGIN, type Shaped, withoutMargin } from '../../water/shaped-window.js';
import { finalMask } from '../../world/masks/prepare.js';
import type { Plan } from '../../world/plan/plan.js';
import { parametersIn } from '../../world/recipe/output-schema.js';
import type { Terrain, WorldPass } from '../../world/terrain.js';
import { flowMapOf } from '../../world/window/flow-map.js';
import { finalGround } from '../../world/window/masks.js';
import * as builtIn from './built-in.js';
import type { MaskOperator, MaskWindow, WorldLayers } from './mask.js';

/** A file in masks/, which is named by `id`. It is drawn by the registered mask of that name, unless the recipe has its `own`. */
export interface MaskOrder extends OperatorRef, Pick<PngLayout, 'channels' | 'depth'> {
  readonly parameters: Record<string, unknown>;
  readonly own?: Mask;
}

/** The masks asked for, and the grids that they prepared. Plain data. */
export interface MaskInputs {
  readonly orders: readonly MaskOrder[];
  readonly fields: Readonly<Record<string, Grid | undefined>>;
  readonly walkableSlope: number;
}

export const BUILT_IN_MASKS: readonly MaskOperator[] = Object.values(builtIn).sort((a, b) => (a.id < b.id ? -1 : 1));

export async function prepareMasks(
  { recipe, registry, outputMasks }: Plan,
  { terrain, layers }: WorldPass,
): Promise<MaskInputs> {
  const { output } = recipe;
  const { window, eroded, wear, deposits, soilTypes, discharge, temperature, precipitation } = layers;
  const { wetness, soilDepth } = terrain.cover;
  const found = { wear, deposits, soilTypes, discharge, temperature, precipitation, wetness, soilDepth };
  const given: WorldLayers = { ...found, window, height: eroded };
  const fields: Record<string, Grid | undefined> = {};
  const orders: MaskOrder[] = [];
  for (const { file: id, planned } of outputMasks) {
    if (planned) {
      orders.push({
        id,
        parameters: {},
        channels: 1,
        depth: 16,
        own: await finalMask(planned, layers, { window, size: terrain.size }),
      });
      continue;
    }
    const ref = refTo(operatorNamed(registry.masks, id));
    const [mask, parameters] = [codeOf('masks', ref, BUILT_IN_MASKS), parametersIn(output, id)];
    fields[id] = mask.prepare?.(parameters, given);
    orders.push({ ...ref, parameters, channels: mask.channels ?? 1, depth: mask.depth ?? 16 });
  }
  return { orders, fields, walkableSlope: output.walkableSlope };
}

function nearestIn({ columns, rows, data }: Grid, { waters }: Terrain, window: Window): Float32Array {
  const ratio = (window.spacing / waters.spacing) * ((columns - 1) / (waters.shores.columns - 1));
  return new Float32Array(window.columns * window.rows).map((_, i) => {
    const column = clamp(Math.round((window.west + (i % window.columns)) * ratio), 0, columns - 1);
    const row = clamp(rows - 1 - Math.round((window.north - Math.floor(i / window.columns)) * ratio), 0, rows - 1);
    return data[row * columns + column];
  });
}

function gradientsOf({ window: wider, heights }: Shaped): Pick<MaskWindow, 'eastward' | 'northward' | 'convexity'> {
  const { columns, rows, spacing } = grow(wider, -MARGIN);
  const [eastward, northward, convexity] = [0, 1, 2].map(() => new Float64Array(columns * rows));
  for (let row = 0, i = 0; row < rows; row++) {
    for (let at = (row + MARGIN) * wider.columns + MARGIN, end = at + columns; at < end; at++, i++) {
      const west = heights[at - 1];
      const east = heights[at + 1];
      const north = heights[at - wider.columns];
      const south = heights[at + wider.columns];
      eastward[i] = (east - west) / (2 * spacing);
      northward[i] = (north - south) / (2 * spacing);
      convexity[i] = (4 * heights[at] - west - east - north - south) / spacing;
    }
  }
  return { eastward, northward, convexity };
}

/** Gives a function that draws any of the masks for a shaped window, without its margin. */
export function maskDrawer(
  terrain: Terrain,
  { fields, walkableSlope }: MaskInputs,
  shaped: Shaped,
): (order: MaskOrder) => Uint8Array | Uint16Array {
  const window = grow(shaped.window, -MARGIN);
  let ground: Omit<MaskWindow, 'field'> | undefined;
  const drawRegistered = (order: MaskOrder): ArrayLike<number> => {
    ground ??= {
      window,
      walkableSlope,
      seaLevel: terrain.seaLevel,
      heights: withoutMargin(shaped.heights, shaped.window),
      wet: withoutMargin(shaped.kinds, shaped.window),
      ...gradientsOf(shaped),
      currents: () => flowMapOf(terrain.waters.rivers, window),
    };
    const [mask, grid] = [codeOf('masks', order, BUILT_IN_MASKS), fields[order.id]];
    const field =
      grid && (mask.isCategorical ? nearestIn(grid, terrain, window) : windowOf(grid, terrain.size, window).data);
    return mask.draw(order.parameters, { ...ground, field: field ?? new Float32Array() });
  };
  return (order) => {
    const values = order.own
      ? maskIn(order.own, window, finalGround(terrain, order.own, shaped))
      : drawRegistered(order);
    const [codes, white] =
      order.depth === 8 ? [new Uint8Array(values.length), 255] : [new Uint16Array(values.length), 65535];
    for (let i = 0; i < codes.length; i++) codes[i] = Math.round(clamp(values[i], 0, 1) * white);
    return codes;
  };
}
