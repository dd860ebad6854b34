import type { GridShape } from '../core/grid.js';

export interface Component {
  readonly area: number;
  /** Its centroid. */
  readonly column: number;
  readonly row: number;
}

/** Spreads the labels of the queued samples, nearest first, over the unlabelled ones for which `joins` holds. */
export function spreadLabels(
  labels: Int32Array,
  columns: number,
  queue: number[],
  joins: (sample: number, from: number) => boolean,
): void {
  const visit = (sample: number, from: number): void => {
    if (labels[sample] !== 0 || !joins(sample, from)) return;
    labels[sample] = labels[from];
    queue.push(sample);
  };
  for (let next = 0; next < queue.length; next++) {
    const at = queue[next];
    const column = at % columns;
    if (column > 0) visit(at - 1, at);
    if (column < columns - 1) visit(at + 1, at);
    visit(at - columns, at);
    visit(at + columns, at);
  }
}

/** The patch of each label from 1 to `count`. */
export function patchesOf(labels: Int32Array, columns: number, count: number): Component[] {
  const sums = new Float64Array(3 * (count + 1));
  for (let i = 0; i < labels.length; i++) {
    if (labels[i] === 0) continue;
    const at = 3 * labels[i];
    sums[at]++;
    sums[at + 1] += i % columns;
    sums[at + 2] += Math.floor(i / columns);
  }
  return Array.from({ length: count }, (_, index) => {
    const [area, across, down] = sums.subarray(3 * index + 3);
    return { area, column: across / area, row: down / area };
  });
}

/** Numbers from 1 the connected patches of one value other than zero. */
export function labelPatches(values: Uint8Array, { columns }: GridShape): { labels: Int32Array; patches: Component[] } {
  const labels = new Int32Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] === 0 || labels[i] !== 0) continue;
    labels[i] = ++count;
    spreadLabels(labels, columns, [i], (sample, from) => values[sample] === values[from]);
  }
  return { labels, patches: patchesOf(labels, columns, count) };
}
