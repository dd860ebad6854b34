// The valley network's streams run straight along its grid for kilometres. A smooth push bends them. It comes after two
// doublings, when valleys are wide enough to be moved without being dammed.
import { type Grid, rangeOf } from '../../core/grid.js';
import { powerOfTwo } from '../../core/maths.js';
import { samplePoints } from '../../core/resample.js';
import { LEVELS } from './shape.js';
import { type CellRange, type Octaves, smoothNoise } from './smooth-noise.js';

export const BEND_LEVEL = 2;
/** In cells of the valley network. */
const BENDS: Octaves = [
  [8, 0.45],
  [4, 0.3],
];
/** Rounded pushes stay exact when a cell's index is added, so areas agree to the bit. */
const STEPS = 128;

/** How far east and south of each cell its ground lay before the bending, in cells. */
export function pushesOver(level: number, area: CellRange): Float32Array[] {
  const split = powerOfTwo(LEVELS - level);
  const octaves = BENDS.map(([spacing, weight]) => [spacing * split, weight * split] as const);
  const centres = { ...area, left: area.left + 0.5, top: area.top + 0.5 };
  return [1, 2].map((axis) => smoothNoise(axis, octaves, centres).map((push) => Math.round(push * STEPS) / STEPS));
}

export function bend(level: number, area: CellRange, straight: (area: CellRange) => Grid): Grid {
  const { columns, rows } = area;
  const [east, south] = pushesOver(level, area);
  const xs = east.map((push, i) => (i % columns) + push);
  const ys = south.map((push, i) => Math.floor(i / columns) + push);
  const [[x, width], [y, height]] = [xs, ys]
    .map(rangeOf)
    .map(([least, most]) => [Math.floor(least) - 1, Math.floor(most) - Math.floor(least) + 4]);
  const source = straight({ left: area.left + x, top: area.top + y, columns: width, rows: height });
  const data = samplePoints(
    source,
    xs.map((at) => at - x),
    ys.map((at) => at - y),
  );
  return { columns, rows, data };
}
