// Distances over the whole map. Each cell takes over its neighbours' nearest points, so they are straight, not chamfered.
import { createGrid, type Grid } from '../core/grid.js';
import { hypot, lerp } from '../core/maths.js';
import { windowAt } from '../core/resample.js';
import type { TerrainKernels } from '../core/terrain-kernels.js';
import { boxOfWindow, forSamplesNear, type Size, type Window } from '../core/window.js';
import type { DistanceInput } from './mask.js';

/** In metres: the distance to something that the world does not have. */
export const FAR: number = 10_000_000;
/** The values of one stretch of a line. */
export const STRETCH: number = 5;
/** In cells from a line's edge. The grid cannot hold the crease along a line, so here the line itself is measured to. */
const EXACT_CELLS = 2;

/** The nearest of some discs to each cell. */
class Nearest {
  readonly distances: Grid;
  private readonly owners: Int32Array;
  /** Column, row and radius, in cells. */
  private readonly discs: number[] = [];

  constructor(private readonly window: Window) {
    this.distances = createGrid(window.columns, window.rows, FAR / window.spacing);
    this.owners = new Int32Array(window.columns * window.rows).fill(-1);
  }

  offer(cell: number, column: number, row: number, radius: number): void {
    const { columns, data } = this.distances;
    const distance = hypot((cell % columns) - column, Math.floor(cell / columns) - row) - radius;
    if (distance >= data[cell]) return;
    data[cell] = distance;
    this.owners[cell] = this.discs.push(column, row, radius) - 3;
  }

  /** In metres. */
  spread(): Grid {
    const { columns, rows, data } = this.distances;
    const [owners, discs] = [this.owners, Float64Array.from(this.discs)];
    const take = (cell: number, column: number, row: number, from: number): void => {
      const owner = owners[from];
      if (owner < 0 || owner === owners[cell]) return;
      const distance = hypot(column - discs[owner], row - discs[owner + 1]) - discs[owner + 2];
      if (distance >= data[cell]) return;
      data[cell] = distance;
      owners[cell] = owner;
    };
    for (const down of [1, -1]) {
      for (let row = down > 0 ? 0 : rows - 1, done = 0; done < rows; row += down, done++) {
        const [first, behind] = [row * columns, (row - down) * columns];
        for (let column = 0; column < columns; column++) {
          if (column > 0) take(first + column, column, row, first + column - 1);
          if (done === 0) continue;
          for (let other = Math.max(0, column - 1); other <= Math.min(columns - 1, column + 1); other++)
            take(first + column, column, row, behind + other);
        }
        for (let column = columns - 2; column >= 0; column--) take(first + column, column, row, first + column + 1);
      }
    }
    for (let i = 0; i < data.length; i++) data[i] *= this.window.spacing;
    return this.distances;
  }
}

/** In metres to the contour at which `values` reach `level`; negative where they are above it, so that it interpolates well. */
export function distanceToContour({ columns, rows, data }: Grid, level: number, window: Window): Grid {
  const nearest = new Nearest(window);
  const cross = (cell: number, other: number, east: number): void => {
    if (data[cell] >= level === data[other] >= level) return;
    const share = (level - data[cell]) / (data[other] - data[cell]);
    const [column, row] = [(cell % columns) + east * share, Math.floor(cell / columns) + (1 - east) * share];
    nearest.offer(cell, column, row, 0);
    nearest.offer(other, column, row, 0);
  };
  for (let row = 0, cell = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, cell++) {
      if (column + 1 < columns) cross(cell, cell + 1, 1);
      if (row + 1 < rows) cross(cell, cell + columns, 0);
    }
  }
  const distances = nearest.spread();
  for (let i = 0; i < data.length; i++) if (data[i] >= level) distances.data[i] *= -1;
  return distances;
}

function forSamplesNearLines(
  lines: Float32Array,
  window: Window,
  beyond: number,
  visit: (sample: number, at: number, away: number, along: number) => void,
): void {
  const [west, south, east, north] = boxOfWindow(window);
  for (let at = 0; at < lines.length; at += STRETCH) {
    const reach = lines[at + 4] + beyond;
    if (
      Math.min(lines[at + 1], lines[at + 3]) - reach > north ||
      Math.max(lines[at + 1], lines[at + 3]) + reach < south
    )
      continue;
    if (Math.min(lines[at], lines[at + 2]) - reach > east || Math.max(lines[at], lines[at + 2]) + reach < west)
      continue;
    forSamplesNear(window, [lines[at], lines[at + 1]], [lines[at + 2], lines[at + 3]], reach, (sample, away, along) =>
      visit(sample, at, away, along),
    );
  }
}

/** In metres to the edge of the nearest line. */
export function distanceToLines(lines: Float32Array, window: Window): DistanceInput {
  const { spacing, north } = window;
  const nearest = new Nearest(window);
  forSamplesNearLines(lines, window, (EXACT_CELLS + 1) * spacing, (cell, at, _, along) => {
    const [x, y] = [lerp(lines[at], lines[at + 2], along), lerp(lines[at + 1], lines[at + 3], along)];
    nearest.offer(cell, x / spacing, north - y / spacing, lines[at + 4] / spacing);
  });
  return { kind: 'distance', grid: nearest.spread(), lines };
}

export function distancesAt(
  kernels: TerrainKernels,
  { grid, lines }: DistanceInput,
  size: Size,
  window: Window,
): number {
  const address = windowAt(kernels, grid, size, window, 'linear');
  const values = kernels.f32(address, window.columns * window.rows);
  const exact = (EXACT_CELLS * size[0]) / (grid.columns - 1);
  for (let i = 0; i < values.length; i++) if (values[i] < exact) values[i] = exact;
  forSamplesNearLines(lines, window, exact, (sample, at, away) => {
    values[sample] = Math.min(values[sample], Math.max(0, away - lines[at + 4]));
  });
  return address;
}
