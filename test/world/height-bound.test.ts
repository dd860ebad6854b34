import { expect, it } from 'vitest';
import { createGrid } from '../../src/core/grid.js';
import { boundHeights } from '../../src/world/height-bound.js';

it('bounds a large file with the rest of the ground under each of its rows', () => {
  const grid = createGrid(2101, 2101, 0);
  grid.data[2101 * 525 + 7] = -900;
  grid.data[2101 * 2079 + 7] = 500;
  // It rises by a metre a row of the file, from north to south.
  const heights = { columns: 2, rows: 2, data: Float32Array.of(0.5, 0.5, 2100.5, 2100.5) };
  const relief = { heights, spacing: 21, original: { grid, size: [21, 21], share: createGrid(2, 2, 1) } };
  expect(boundHeights(createGrid(2, 2, 0), relief, { rivers: { points: [] } }, 0)).toEqual([-375, 2580]);
});
