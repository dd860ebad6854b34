import FlatQueue from 'flatqueue';
import { boxOf, distance, joined, type Point, relaxed, shared } from '../core/geometry.js';
import { hypot } from '../core/maths.js';
import { placeOf, type Size, sampleAt, type Window, windowOn } from '../core/window.js';

/** The heights of any window. */
export type HeightSampler = (window: Window) => Float32Array;

/** Sixteen directions measure a distance within 3%; eight would be out by 8%, and show as facets. */
export const MOVES: readonly Point[] = [-2, -1, 0, 1, 2]
  .flatMap((down) => [-2, -1, 0, 1, 2].map((across): Point => [across, down]))
  .filter(([across, down]) => across % 2 !== 0 || down % 2 !== 0);

const CELLS_APART = 64;

/** The shortest way over the ground from `from` to `to`, with heights counted `climb` times. */
export function geodesic(
  ground: HeightSampler,
  size: Size,
  from: Point,
  to: Point,
  climb: number,
  finest: number,
): Point[] {
  const apart = distance(from, to);
  const spacing = Math.max(finest, apart / CELLS_APART);
  if (apart < 4 * spacing) return [from, to];
  const ends = boxOf([from, to]);
  const window = windowOn(joined(ends, shared(boxOf([from, to], 0.6 * apart), [0, 0, ...size]) ?? ends), spacing);
  const { columns, rows } = window;
  const heights = ground(window);
  const [start, goal] = [sampleAt(window, from), sampleAt(window, to)];
  const lengths = new Float64Array(heights.length).fill(Infinity);
  const [before, settled] = [new Int32Array(heights.length), new Uint8Array(heights.length)];
  const heap = new FlatQueue();
  lengths[start] = 0;
  for (let cell = start; cell !== goal; cell = heap.pop() as number) {
    if (settled[cell]) continue;
    settled[cell] = 1;
    for (const [across, down] of MOVES) {
      const [column, row] = [(cell % columns) + across, Math.floor(cell / columns) + down];
      const next = row * columns + column;
      if (column < 0 || row < 0 || column >= columns || row >= rows || settled[next]) continue;
      const length = lengths[cell] + hypot(across, down, (climb * (heights[next] - heights[cell])) / spacing);
      if (length >= lengths[next]) continue;
      lengths[next] = length;
      before[next] = cell;
      heap.push(next, length + hypot(column - (goal % columns), row - Math.floor(goal / columns)));
    }
  }
  const way: Point[] = [to];
  for (let cell = before[goal]; cell !== start; cell = before[cell]) way.push(placeOf(window, cell));
  return relaxed([from, ...way.reverse()], 2);
}
