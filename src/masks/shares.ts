// Layers with no natural upper limit, as values from 0 to 1.
import { type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { log } from '../core/maths.js';

const FLOW_DECADES = 5;

export function flowShares(discharge: Grid): Grid {
  const greatest = rangeOf(discharge.data)[1] || 1;
  return mapGrid(discharge, (value) => Math.max(0, 1 + log(value / greatest) / (FLOW_DECADES * Math.LN10)));
}

export function rootShares(grid: Grid): Grid {
  const greatest = rangeOf(grid.data)[1] || 1;
  return mapGrid(grid, (value) => Math.sqrt(Math.max(0, value) / greatest));
}
