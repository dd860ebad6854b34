import { add, inverseRoot, mean, multiply, plus, reshape, square, subtract, sumTo, times } from './operations.js';
import { causedBy, type Tensor } from './tensor.js';

export const EPSILON = 1e-5;

/** Normalises each channel over the batch. The written-out derivative takes half the passes of the automatic one. */
export function batchNorm(
  x: Tensor,
  scale: Tensor,
  shift: Tensor,
): { result: Tensor; average: Tensor; variance: Tensor } {
  const rows = reshape(x, [-1, scale.shape[0]]);
  const average = mean(rows, scale.shape);
  const centred = subtract(rows, average);
  const variance = mean(square(centred), scale.shape);
  const inverse = inverseRoot(plus(variance, EPSILON));
  const gain = multiply(scale, inverse);

  const known = new WeakMap<Tensor, { toShift: Tensor; toScale: Tensor }>();
  const sums = (dy: Tensor): { toShift: Tensor; toScale: Tensor } => {
    const found = known.get(dy) ?? {
      toShift: sumTo(dy, scale.shape),
      toScale: multiply(sumTo(multiply(dy, centred), scale.shape), inverse),
    };
    known.set(dy, found);
    return found;
  };
  const toRows = (dy: Tensor): Tensor => {
    const [offset, along] = [sums(dy).toShift, multiply(sums(dy).toScale, inverse)].map((sum) =>
      times(sum, 1 / rows.shape[0]),
    );
    return multiply(subtract(subtract(dy, offset), multiply(centred, along)), gain);
  };
  const result = causedBy(
    add(multiply(centred, gain), shift),
    [rows, toRows],
    [scale, (dy) => sums(dy).toScale],
    [shift, (dy) => sums(dy).toShift],
  );
  return { result: reshape(result, x.shape), average, variance };
}
