// Masks of what erosion, water and soil left on the simulation grid.
import { mapGrid } from '../../core/grid.js';
import { flowShares, rootShares } from '../../masks/shares.js';
import { defineMask, type MaskWindow } from './mask.js';

/** In metres. */
const DEEPEST_SOIL = 4;
const WHITE_BYTE = 255;

function draw(_: unknown, { field }: MaskWindow): Float32Array {
  return field;
}

export const flow = defineMask({
  id: 'flow',
  description: 'The water that passes, on a logarithmic scale.',
  prepare: (_, { discharge }) => flowShares(discharge),
  draw,
});

export const wear = defineMask({
  id: 'wear',
  description: 'What erosion took away.',
  prepare: (_, layers) => rootShares(layers.wear),
  draw,
});

export const deposits = defineMask({
  id: 'deposits',
  description: 'What erosion laid down.',
  prepare: (_, layers) => rootShares(layers.deposits),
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
