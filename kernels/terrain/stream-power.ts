import { add, all, div, get4, getFloat, getInt, mul, root, set4, setFloat, square } from '../common/simd';

/**
 * One implicit step of dz/dt = U - K sqrt(A) S (Braun and Willett 2013), from the outlets upwards.
 * `erodibility` and `wear` are per step and per cell of run. `wear` wears hillsides, where A is too small to,
 * `gullying` deepens its hollows, and `alluvial` flattens the largest rivers; with all at zero this is the plain law. Overwrites `reach`.
 */
export function incise(
  heights: usize,
  receivers: usize,
  order: usize,
  reach: usize,
  area: usize,
  uplift: usize,
  erodibility: usize,
  wear: usize,
  gullying: usize,
  alluvial: f32,
  count: i32,
): void {
  for (let i = 0; i < count; i += 4) {
    const drained = get4(area, i);
    const river = mul(mul(square(get4(erodibility, i)), drained), root(add(all(1), mul(drained, all(alluvial)))));
    const hillside = mul(square(get4(wear, i)), add(all(1), mul(get4(gullying, i), root(drained))));
    const rate = div(root(add(river, hillside)), get4(reach, i));
    set4(reach, i, div(all(1), add(all(1), rate)));
  }
  for (let i = count - 1; i >= 0; i--) {
    const cell = getInt(order, i);
    const receiver = getInt(receivers, cell);
    if (receiver === cell) continue;
    const below = getFloat(heights, receiver);
    setFloat(heights, cell, below + (getFloat(heights, cell) + getFloat(uplift, cell) - below) * getFloat(reach, cell));
  }
}
