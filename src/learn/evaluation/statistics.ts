import { exp } from '../../core/maths.js';

export interface Summary {
  readonly mean: number;
  readonly median: number;
  readonly deviation: number;
}

export function meanOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

export function summarise(values: readonly number[]): Summary {
  const mean = meanOf(values);
  const sorted = Float64Array.from(values).sort();
  const squares = values.reduce((sum, value) => sum + (value - mean) * (value - mean), 0);
  const median = (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
  return { mean, median, deviation: Math.sqrt(squares / Math.max(1, values.length - 1)) };
}

/** The chance that a standard normal value lies further from 0 than `z`, to 1.5e-7 (Abramowitz and Stegun 7.1.26). */
function twoTails(z: number): number {
  const t = 1 / (1 + 0.3275911 * Math.abs(z) * Math.SQRT1_2);
  return (
    t *
    (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429)))) *
    exp(-0.5 * z * z)
  );
}

/** Wilcoxon's rank-sum test, by the normal approximation and corrected for ties. `z` is positive if `first` ranks higher. */
export function rankSum(first: readonly number[], second: readonly number[]): { z: number; p: number } {
  const all = [first, second]
    .flatMap((values, group) => values.map((value) => ({ value, group })))
    .sort((a, b) => a.value - b.value);
  const count = all.length;
  let [ranks, ties] = [0, 0];
  for (let start = 0, end = 0; start < count; start = end) {
    do end++;
    while (end < count && all[end].value === all[start].value);
    const tied = end - start;
    ranks += (all.slice(start, end).filter(({ group }) => group === 0).length * (start + end + 1)) / 2;
    ties += tied * tied * tied - tied;
  }
  const variance = ((first.length * second.length) / 12) * (count + 1 - ties / (count * (count - 1)));
  const z = variance > 0 ? (ranks - (first.length * (count + 1)) / 2) / Math.sqrt(variance) : 0;
  return { z, p: Math.min(1, twoTails(z)) };
}
