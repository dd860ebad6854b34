// The network of channels, from chutes to trunk streams, as smooth lines.

import { createGrid, type Grid } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { clamp, hypot, lerp, log } from '../../core/maths.js';
import { noiseGrid } from '../../core/noise.js';
import { blur } from '../../core/resample.js';
import { Pointwise } from '../../formula/pointwise.js';
import { drain } from '../../water/drainage.js';
import { outletsBelow } from './hollows.js';
import { noiseOf, type Setting } from './setting.js';

/** A node for each cell that a channel passes, upstream ones first. */
export interface Channels {
  readonly cells: Int32Array;
  /** The node that each drains to. An outlet's is itself. */
  readonly next: Int32Array;
  /** Where it lies, as a column and a row. */
  readonly columns: Float32Array;
  readonly rows: Float32Array;
  /** About 0 at a channel's head, and 1 more for each doubling of its catchment. */
  readonly sizes: Float32Array;
}

const JITTER = { amount: 0.7, diagonal: 0.45 };
const SMOOTHING_PASSES = 3;
/** In units: bends that hide the grid's straight runs. */
const BENDS = { wavelength: 9, reach: 0.55 };
const HEAD_SIZE = 0.9;

const ROUTING = new Pointwise(
  ['routed', 'least'],
  `
  // Ripples make channels on an even slope wander and join.
  routed = mix(height, rounded, 0.6) + unit * (ripples * (0.014 + 0.075 * slope) + 0.02 * swells)
  // The catchment at which a channel starts, in cells: chutes lie close in rock, and streams far apart on plains.
  soil = smoothstep(0.1, -0.15, exposure)
  least = (6 + (15 + 16 * clamp(-regions)) * soil + 60 * smoothstep(0.2, 0.02, slope)) * exp(-0.6 * dissection) * cellsInUnit
  `,
);

export function traceChannels(grounds: Record<'height' | 'rounded' | 'exposure', Grid>, setting: Setting): Channels {
  const { window, bedrock, unit, datum, slope, regions, dissection } = setting;
  const { routed, least } = ROUTING.over(window, {
    ...{ ...grounds, unit, slope, regions, dissection },
    ripples: noiseOf(bedrock, 3, 10 * unit, 2),
    swells: noiseOf(bedrock, 4, 30 * unit, 1),
    cellsInUnit: (unit * unit) / (window.spacing * window.spacing),
  });
  const { receivers, order, flow } = drain(routed, outletsBelow(grounds.height, datum), 1, {
    seed: hash(bedrock.seed, 105),
    ...JITTER,
  });

  // Each cell's node, counted from 1; -1 marks one that a channel has reached.
  const nodes = new Int32Array(order.length);
  let count = 0;
  for (let i = 0; i < order.length; i++) {
    const cell = order[i];
    if (nodes[cell] === 0 && flow[cell] < least.data[cell]) continue;
    nodes[receivers[cell]] = -1;
    nodes[cell] = ++count;
    order[count - 1] = cell;
  }
  const cells = order.slice(0, count);
  const next = cells.map((cell) => nodes[receivers[cell]] - 1);
  const [stems, sizes] = [new Int32Array(count).fill(-1), new Float32Array(count)];
  for (let node = 0; node < count; node++) {
    const [cell, below] = [cells[node], next[node]];
    const own = log(1 + flow[cell] / least.data[cell]) / Math.LN2 - HEAD_SIZE;
    sizes[node] = Math.max(own, stems[node] < 0 ? 0 : sizes[stems[node]]);
    if (below !== node && (stems[below] < 0 || flow[cells[stems[below]]] < flow[cell])) stems[below] = node;
  }
  const smoothed = (salt: number, length: number, placeOf: (cell: number) => number): Float32Array => {
    let places = Float32Array.from(cells, placeOf);
    for (let pass = 0; pass < SMOOTHING_PASSES; pass++)
      places = places.map((own, node, all) =>
        stems[node] < 0 ? own : (all[stems[node]] + 2 * own + all[next[node]]) / 4,
      );
    const bends = noiseGrid(window, noiseOf(bedrock, salt, BENDS.wavelength * unit, 1)).data;
    return places.map((own, node) =>
      clamp(own + (BENDS.reach * unit * bends[cells[node]]) / window.spacing, 0, length - 1),
    );
  };
  return {
    cells,
    next,
    sizes,
    columns: smoothed(18, window.columns, (cell) => cell % window.columns),
    rows: smoothed(19, window.rows, (cell) => Math.floor(cell / window.columns)),
  };
}

/** Draws the channels as ridges, each as high as its value, with the section of a Gaussian of `sigma` cells. */
export function drawChannels(
  { next, columns: xs, rows: ys }: Channels,
  values: Float32Array,
  sigma: number,
  { columns, rows }: Omit<Grid, 'data'>,
): Grid {
  const lines = createGrid(columns, rows);
  const { data } = lines;
  const perCell = sigma * Math.sqrt(2 * Math.PI);
  for (let node = 0; node < next.length; node++) {
    if (values[node] === 0) continue;
    const below = next[node];
    const weight = (values[node] * perCell * hypot(xs[below] - xs[node], ys[below] - ys[node])) / 2;
    for (let along = 0.25; along < 1; along += 0.5) {
      const x = Math.min(columns - 1.001, lerp(xs[node], xs[below], along));
      const y = Math.min(rows - 1.001, lerp(ys[node], ys[below], along));
      const east = x - (x | 0);
      const south = y - (y | 0);
      const at = (y | 0) * columns + (x | 0);
      data[at] += weight * (1 - east) * (1 - south);
      data[at + 1] += weight * east * (1 - south);
      data[at + columns] += weight * (1 - east) * south;
      data[at + columns + 1] += weight * east * south;
    }
  }
  return blur(lines, sigma);
}
