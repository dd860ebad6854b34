// Masks of what erosion, water and soil left on the simulation grid.
import { type Grid, mapGrid, rangeOf } from '../../core/grid.js';
import { log } from '../../core/maths.js';
import { defineMask, type MaskWindow } from './mask.js';

/** In metres. */
const DEEPEST_SOIL = 4;
const FLOW_DECADES = 5;
const WHITE_BYTE = 255;

function byRootOfGreatest(grid: Grid): Grid {
  const greatest = rangeOf(grid.data)[1] || 1;
  return mapGrid(grid, (value) => Math.sqrt(value / greatest));
}

function draw(_: unknown, { field }: MaskWindow): Float32Array {
  return field;
}

export const flow = defineMask({
  id: 'flow',
  description: 'The water that passes, on a logarithmic scale.',
  prepare(_, { discharge }): Grid {
    const greatest = rangeOf(discharge.data)[1] || 1;
    return mapGrid(discharge, (value) => Math.max(0, 1 + log(value / greatest) / (FLOW_DECADES * Math.LN10)));
  },
  draw,
});

export const wear = defineMask({
  id: 'wear',
  description: 'What erosion took away.',
  prepare: (_, layers) => byRootOfGreatest(layers.wear),
  draw,
});

export const deposits = defineMask({
  id: 'deposits',
  description: 'What erosion laid down.',
  prepare: (_, layers) => byRootOfGreatest(layers.deposits),
  draw,
});

export const wetness = defineMask({
  id: 'wetness',
  description: 'How wet the soil is.',
  prepare: (_, layers) => layers.wetness,
  draw,
});

export const soilDepth = defineMask({
  id: 'soil-depth',
  description: `The depth of the soil, up to ${DEEPEST_SOIL} m.`,
  prepare: (_, layers) => mapGrid(layers.soilDepth, (depth) => depth / DEEPEST_SOIL),
  draw,
});

export const soilType = defineMask({
  id: 'soil-type',
  description: 'The number of the type of soil.',
  depth: 8,
  isCategorical: true,
  prepare: (_, { height, soilTypes }) => mapGrid(height, (_height, i) => soilTypes[i] / WHITE_BYTE),
  draw,
});
