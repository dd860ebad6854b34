// Masks of the finished ground's shape.

import { skyOcclusion } from '../../core/horizon.js';
import { atan, hypot, RADIANS_PER_DEGREE, tan } from '../../core/maths.js';
import { defineMask } from './mask.js';

export const slope = defineMask({
  id: 'slope',
  description: 'From level to upright.',
  draw: (_, { eastward, northward }) => eastward.map((rise, i) => atan(hypot(rise, northward[i])) / (Math.PI / 2)),
});

export const curvature = defineMask({
  id: 'curvature',
  description: 'Dark in hollows, and light on ridges.',
  draw: (_, { convexity }) => convexity.map((value) => 0.5 + value),
});

export const occlusion = defineMask({
  id: 'occlusion',
  description: 'The share of the sky that is in sight.',
  prepare: (_, { height, window }) => skyOcclusion(height, window.spacing),
  draw: (_, { field, convexity }) => convexity.map((value, i) => field[i] * (1 + 0.5 * Math.min(0, value))),
});

export const normals = defineMask({
  id: 'normals',
  description: 'The way that the ground faces: east, north and up.',
  channels: 3,
  depth: 8,
  draw(_, { eastward, northward }): Float64Array {
    const colours = new Float64Array(3 * eastward.length);
    for (let i = 0; i < eastward.length; i++) {
      const length = hypot(eastward[i], northward[i], 1);
      colours[3 * i] = 0.5 - (0.5 * eastward[i]) / length;
      colours[3 * i + 1] = 0.5 - (0.5 * northward[i]) / length;
      colours[3 * i + 2] = 0.5 + 0.5 / length;
    }
    return colours;
  },
});

export const walkable = defineMask({
  id: 'walkable',
  description: 'Dry ground that is not too steep.',
  depth: 8,
  draw(_, { wet, eastward, northward, walkableSlope }): Uint8Array {
    const steepest = tan(walkableSlope * RADIANS_PER_DEGREE);
    return wet.map((kind, i) => Number(!kind && hypot(eastward[i], northward[i]) <= steepest));
  },
});
