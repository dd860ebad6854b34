/** `line` (doubles) += `weight` * `source` (floats). It may run a few values past `length`. */
function addWeighted(line: usize, source: usize, weight: f64, length: i32): void {
  const factor = f64x2.splat(weight);
  for (let x = 0; x < length; x += 2) {
    const values = f64x2.promote_low_f32x4(v128.load64_zero(source + (x << 2)));
    v128.store(line + (x << 3), f64x2.add(v128.load(line + (x << 3)), f64x2.mul(factor, values)));
  }
}

/**
 * A separable filter, summed in doubles. For each axis, output sample i takes `count` weights of the input samples
 * from `first[i]` on. `line` has room for a row of the source as doubles.
 */
export function applyTaps(
  source: usize,
  sourceColumns: i32,
  target: usize,
  line: usize,
  columns: i32,
  acrossCount: i32,
  acrossFirst: usize,
  acrossWeights: usize,
  rows: i32,
  downCount: i32,
  downFirst: usize,
  downWeights: usize,
): void {
  for (let row = 0; row < rows; row++) {
    memory.fill(line, 0, (sourceColumns + 1) << 3);
    for (let k = 0; k < downCount; k++) {
      const weight = load<f64>(downWeights + ((row * downCount + k) << 3));
      const start = (load<i32>(downFirst + (row << 2)) + k) * sourceColumns;
      if (weight !== 0) addWeighted(line, source + (start << 2), weight, sourceColumns);
    }
    let weights = acrossWeights;
    for (let x = 0; x < columns; x++) {
      let from = line + (load<i32>(acrossFirst + (x << 2)) << 3);
      let sum: f64 = 0;
      for (const end = weights + (acrossCount << 3); weights < end; weights += 8, from += 8)
        sum += load<f64>(weights) * load<f64>(from);
      store<f32>(target + ((row * columns + x) << 2), f32(sum));
    }
  }
}
