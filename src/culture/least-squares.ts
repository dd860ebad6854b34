/** Finds the weights of a few terms whose sum best fits the values that are added. */
export class LeastSquares {
  private readonly sums: Float64Array;

  constructor(private readonly count: number) {
    this.sums = new Float64Array(count * (count + 1));
  }

  /** Terms beyond the count are ignored. */
  add(terms: ArrayLike<number>, value: number): void {
    const { count, sums } = this;
    for (let row = 0, at = 0; row < count; row++) {
      for (let column = 0; column < count; column++) sums[at++] += terms[row] * terms[column];
      sums[at++] += terms[row] * value;
    }
  }

  /** Weights that the values leave open come out near zero. */
  solve(): number[] {
    const { count } = this;
    const rows = Array.from({ length: count }, (_, row) => this.sums.slice(row * (count + 1), (row + 1) * (count + 1)));
    for (const [index, row] of rows.entries()) row[index] = row[index] * (1 + 1e-7) + 1e-12;
    for (const [index, pivot] of rows.entries()) {
      for (const row of rows) {
        const factor = row === pivot ? 0 : row[index] / pivot[index];
        for (let column = 0; column <= count; column++) row[column] -= factor * pivot[column];
      }
    }
    return rows.map((row, index) => row[count] / row[index]);
  }
}

export function weighted(weights: readonly number[], terms: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) sum += weights[i] * terms[i];
  return sum;
}
