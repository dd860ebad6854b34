import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { clamp, lerp, smoothstep } from '../core/maths.js';
import { blur } from '../core/resample.js';
import type { Drainage } from '../water/drainage.js';
import { Bowls } from './bowls.js';

/** A landscape and its streams. `drainage.flow` is area in squares of `scale`, weighted by rain. */
export interface Catchment {
  readonly heights: Grid;
  readonly drainage: Drainage;
  readonly spacing: number;
  readonly scale: number;
}

/** Each cell's slope down its stream, averaged over about the next `cells` cells. */
export function streamSlopes(
  { heights, drainage: { receivers, order }, spacing }: Catchment,
  cells: number = 3,
): Float32Array {
  const slopes = new Float32Array(order.length);
  for (let i = order.length - 1; i >= 0; i--) {
    const cell = order[i];
    const drop = Math.max(0, heights.data[cell] - heights.data[receivers[cell]]);
    slopes[cell] = lerp(slopes[receivers[cell]], drop / (1.2 * spacing), 1 / cells);
  }
  return slopes;
}

/** Rivers plane their valleys' floors; ice, fed by `glacial` ground upstream, makes wide U-shaped troughs. */
export function widenValleys(catchment: Catchment, glacial: Grid, softness: Grid): Grid {
  const { heights, spacing, scale } = catchment;
  const { receivers, order, flow } = catchment.drainage;
  const slopes = streamSlopes(catchment);
  const side = spacing / scale;
  const ice = glacial.data.map((share) => share * side * side);
  const bowls = new Bowls(heights.columns);
  for (let i = 0; i < order.length; i++) {
    const cell = order[i];
    const receiver = receivers[cell];
    if (receiver === cell) continue;
    // A glacier melts as it leaves the cold.
    ice[receiver] += ice[cell] * (1 - Math.min(1, 0.35 * side * Math.max(0, 1 - 1.4 * glacial.data[cell])));
    // A bowl spreads only from a cell that it lowers.
    const bottom = heights.data[cell] - 0.002 * spacing;
    if (ice[cell] > 0.35) {
      const size = Math.sqrt(Math.sqrt(ice[cell]));
      const halfWidth = (0.62 * size * Math.sqrt(softness.data[cell])) / side;
      const rim = 0.62 * halfWidth * spacing;
      bowls.add(cell, bottom, 0, 0.03 * spacing, rim / (halfWidth * halfWidth));
    } else if (flow[cell] > 1.5 && slopes[cell] < 0.12) {
      const halfWidth =
        (0.085 *
          (Math.sqrt(Math.sqrt(flow[cell])) - 1.1) *
          softness.data[cell] *
          smoothstep(0.12, 0.02, slopes[cell])) /
        side;
      bowls.add(cell, bottom, halfWidth, 0.12 * spacing, 2.2 * spacing * side);
    }
  }
  const pressed = bowls.pressInto(heights).data;
  const removed = blur(
    mapGrid(heights, (height, i) => height - pressed[i]),
    0.7,
  ).data;
  // Smoothing rounds the shoulders; it must not dig below the floors.
  return mapGrid(heights, (height, i) =>
    Math.max(height - removed[i], Math.min(height, pressed[i]) - 0.02 * spacing * Math.min(1, removed[i] / spacing)),
  );
}

/** How far to lower stretches of the main valleys so that they hold lakes, as ice and faults do. */
export function lakeBasins(catchment: Catchment, glacial: Grid, chance: Grid, amount: number): Grid {
  const { heights, spacing, scale } = catchment;
  const slopes = streamSlopes(catchment);
  const bowls = new Bowls(heights.columns);
  const side = spacing / scale;
  const { flow } = catchment.drainage;
  for (let cell = 0; cell < flow.length; cell++) {
    if (flow[cell] < 3 || slopes[cell] > 0.07) continue;
    const threshold = 0.72 - 0.2 * amount - 0.2 * glacial.data[cell];
    const depth =
      smoothstep(threshold, threshold + 0.3, chance.data[cell]) *
      scale *
      (0.012 + clamp(slopes[cell], 0, 0.04) * 1.6) *
      Math.min(1, amount);
    const radius = 0.55 / side;
    if (depth > 0) bowls.add(cell, -Math.min(depth, 0.6 * heights.data[cell]), 0, 0, depth / (radius * radius));
  }
  return blur(bowls.pressInto(createGrid(heights.columns, heights.rows)), 0.1 / side);
}
