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

/** In tenths of a metre a second: the velocity that a channel's white stands for. Still water is 128. */
const [FASTEST, STILL] = [63.5, 128];

export const flowMap = defineMask({
  id: 'flow-map',
  description: "For water shaders: the rivers' velocity east and north, and their foam.",
  channels: 3,
  depth: 8,
  draw(_, { currents }): Float32Array {
    const { velocity, whitewater } = currents();
    const colours = new Float32Array(3 * whitewater.length);
    for (let i = 0; i < whitewater.length; i++) {
      for (let axis = 0; axis < 2; axis++)
        colours[3 * i + axis] = (STILL + ((STILL - 1) * velocity[2 * i + axis]) / FASTEST) / WHITE_BYTE;
      colours[3 * i + 2] = whitewater[i] / WHITE_BYTE;
    }
    return colours;
  },
});
