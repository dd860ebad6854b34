import { type Grid, type GridShape, rangeOf } from '../core/grid.js';
import { interpolate, resize } from '../core/resample.js';
import { type Infrastructure, STATION, Z } from '../level/infrastructure.js';
import { originalSpacing, type Relief } from '../terrain/detail.js';
import type { Waters } from '../water/carve.js';
import { POINT } from '../water/rivers.js';

/** Detail lifts a summit by up to about a third of its drop to the next cell, which is much on a coarse grid. */
const SUMMIT_RISE = 0.4;
/** A file is gone through in bands of this many samples, as a large one leaves no room for copies of itself. */
const BAND_SAMPLES = 1 << 22;

/** The highest of the cells above `floor`, each lifted by a share of its drop. */
function highestSummit({ columns, data }: Grid, floor: number, share: number): number {
  let highest = floor;
  for (let i = 0; i < data.length; i++) {
    const height = data[i];
    if (height <= floor) continue;
    const column = i % columns;
    const across = Math.min(column > 0 ? data[i - 1] : height, column < columns - 1 ? data[i + 1] : height);
    const along = Math.min(
      i >= columns ? data[i - columns] : height,
      i + columns < data.length ? data[i + columns] : height,
    );
    highest = Math.max(highest, height + share * (height - Math.min(across, along)));
  }
  return highest;
}

/** Some rows of `resize(layer, shape, 'linear')`. */
function resizedRows(layer: Grid, shape: GridShape, first: number, count: number): Float32Array {
  const { columns, rows } = shape;
  if (count === rows || layer.columns >= columns || layer.rows >= rows)
    return resize(layer, shape, 'linear').data.subarray(first * columns, (first + count) * columns);
  const across = { count: columns, start: 0, step: (layer.columns - 1) / (columns - 1), offset: 0 };
  const down = { count, start: first, step: (layer.rows - 1) / (rows - 1), offset: 0 };
  return interpolate(layer, across, down, 'linear').data;
}

/** A close bound on every window's heights, in whole metres. Windows are held within it. */
export function boundHeights(eroded: Grid, relief: Relief, { rivers }: Waters, roughness: number): [number, number] {
  let [low, high] = rangeOf(eroded.data);
  if (relief.original) {
    const { grid, share } = relief.original;
    const band = Math.ceil(BAND_SAMPLES / grid.columns);
    for (let first = 0; first < grid.rows; first += band) {
      const count = Math.min(band, grid.rows - first);
      const [rests, shares] = [relief.heights, share].map((layer) => resizedRows(layer, grid, first, count));
      const heights = grid.data.subarray(first * grid.columns);
      const [least, most] = rangeOf(rests.map((rest, i) => rest + shares[i] * heights[i]));
      [low, high] = [Math.min(low, least), Math.max(high, most)];
    }
  }
  const finest = Math.min(relief.spacing, originalSpacing(relief));
  const headroom = Math.min(0.3 * finest, 0.01 * (high - low)) * (1 + roughness);
  const summit = highestSummit(eroded, (low + high) / 2, (SUMMIT_RISE * finest * (7 + roughness)) / 8 / relief.spacing);
  for (let point = 0; point < rivers.points.length; point += POINT)
    low = Math.min(low, rivers.points[point + 2] - rivers.points[point + 4]);
  return [Math.floor(low - 0.1 * headroom), Math.floor(Math.max(high + headroom, summit)) + 1];
}

/** Widens a range to whole metres that hold all pads and beds. */
export function boundInfrastructure(range: [number, number], { sites, ways }: Infrastructure): [number, number] {
  const beds = ways.flatMap(({ stations }) => [...stations.filter((_, i) => i % STATION === Z)]);
  const [least, most] = rangeOf([...sites.map(({ z }) => z), ...beds]);
  return [Math.min(range[0], Math.floor(least - 0.5)), Math.max(range[1], Math.ceil(most + 0.5))];
}
