import { clamp } from '../core/maths.js';
import type { Window } from '../core/window.js';
import { POINT, type Rivers } from './rivers.js';

/** Calls `visit` for each sample within `radiusOf(width)` of each stretch of river, with how far along the stretch it is, and the index of its reach. */
export function forSamplesNearRivers(
  rivers: Rivers,
  window: Window,
  radiusOf: (width: number) => number,
  visit: (sample: number, distance: number, point: number, along: number, reach: number) => void,
): void {
  const { points, starts, bounds } = rivers;
  const { spacing, west, north, columns, rows } = window;
  const slack = radiusOf(0);
  const [left, right] = [west * spacing - slack, (west + columns - 1) * spacing + slack];
  const [bottom, top] = [(north - rows + 1) * spacing - slack, north * spacing + slack];
  for (let index = 0; index < starts.length - 1; index++) {
    if (
      bounds[4 * index] > right ||
      bounds[4 * index + 1] > top ||
      bounds[4 * index + 2] < left ||
      bounds[4 * index + 3] < bottom
    )
      continue;
    for (let point = POINT * starts[index]; point < POINT * (starts[index + 1] - 1); point += POINT) {
      const radius = radiusOf(Math.min(points[point + 3], points[point + POINT + 3]));
      const ax = points[point];
      const ay = points[point + 1];
      const dx = points[point + POINT] - ax;
      const dy = points[point + POINT + 1] - ay;
      const inverse = 1 / (dx * dx + dy * dy || 1);
      const firstColumn = Math.max(0, Math.ceil((ax + Math.min(0, dx) - radius) / spacing) - west);
      const lastColumn = Math.min(columns - 1, Math.floor((ax + Math.max(0, dx) + radius) / spacing) - west);
      const lastRow = Math.min(rows - 1, north - Math.ceil((ay + Math.min(0, dy) - radius) / spacing));
      for (
        let row = Math.max(0, north - Math.floor((ay + Math.max(0, dy) + radius) / spacing));
        row <= lastRow;
        row++
      ) {
        const y = (north - row) * spacing - ay;
        for (let column = firstColumn; column <= lastColumn; column++) {
          const x = (west + column) * spacing - ax;
          const along = clamp((x * dx + y * dy) * inverse, 0, 1);
          const squared = (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
          if (squared < radius * radius) visit(row * columns + column, Math.sqrt(squared), point, along, index);
        }
      }
    }
  }
}
