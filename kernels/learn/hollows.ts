function leastOf(address: usize, first: usize, second: usize): v128 {
  return f32x4.pmin(
    f32x4.pmin(v128.load(address - first), v128.load(address + first)),
    f32x4.pmin(v128.load(address - second), v128.load(address + second)),
  );
}

/**
 * Lets `levels`, a flood over `heights`, drain for an even number of sweeps, keeping a fall of `falls` a cell.
 * `spare` starts as a copy of `levels`. Each sweep spoils one more cell at the edges.
 */
export function drainFlood(
  heights: usize,
  falls: usize,
  levels: usize,
  spare: usize,
  columns: i32,
  rows: i32,
  sweeps: i32,
): void {
  const stride = usize(columns << 2);
  const end = stride * usize(rows - 1) - 16;
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const from = sweep % 2 === 0 ? levels : spare;
    const to = sweep % 2 === 0 ? spare : levels;
    for (let next = stride + 4; next < end + 12; next += 16) {
      const at = min(next, end - 4);
      const fall = v128.load(falls + at);
      const spill = f32x4.pmin(
        f32x4.add(leastOf(from + at, 4, stride), fall),
        f32x4.add(leastOf(from + at, stride - 4, stride + 4), f32x4.mul(fall, f32x4.splat(Mathf.SQRT2))),
      );
      v128.store(to + at, f32x4.pmax(v128.load(heights + at), f32x4.pmin(v128.load(from + at), spill)));
    }
  }
}
