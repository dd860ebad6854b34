function scramble(value: v128): v128 {
  let x = i32x4.mul(v128.xor(value, i32x4.shr_u(value, 16)), i32x4.splat(0x7feb352d));
  x = i32x4.mul(v128.xor(x, i32x4.shr_u(x, 15)), i32x4.splat(0x846ca68b));
  return v128.xor(x, i32x4.shr_u(x, 16));
}

/**
 * For each cell, counts the cells whose water reaches it within `sweeps` steps, itself included. Water takes the
 * steepest way down, once each way has been weighted by a hash of its place. Cells on the edge keep their water.
 * `flow` gets the counts as integers. `scratch` holds two values for each cell, and eight more.
 */
export function gatherFlow(
  heights: usize,
  flow: usize,
  scratch: usize,
  columns: i32,
  rows: i32,
  seed: i32,
  left: i32,
  top: i32,
  sweeps: i32,
): void {
  const count = columns * rows;
  const receivers = scratch;
  const spare = scratch + ((count + 4) << 2);
  const lanes = i32x4(0, 1, 2, 3);
  const nowhere = i32x4.splat(count);
  for (let i = 0; i < count; i += 4) v128.store(receivers + (i << 2), nowhere);
  for (let row = 1; row < rows - 1; row++) {
    const rowSeed = scramble(i32x4.splat(seed + (top + row) * 0x85ebca6b));
    for (let column = 1; column < columns - 1; column += 4) {
      const at = row * columns + column;
      const here = v128.load(heights + (at << 2));
      let bits = scramble(i32x4.add(rowSeed, i32x4.add(i32x4.splat(left + column), lanes)));
      let steepest = f32x4.splat(0);
      let receiver = nowhere;
      for (let down = -1; down < 2; down++) {
        for (let across = -1; across < 2; across++) {
          if (across === 0 && down === 0) continue;
          const other = at + down * columns + across;
          const liking = f32x4.convert_i32x4_s(i32x4.add(v128.and(bits, i32x4.splat(15)), i32x4.splat(3)));
          const nearness = f32x4.splat(across * down === 0 ? 1 : Mathf.SQRT1_2);
          const drop = f32x4.mul(f32x4.mul(f32x4.sub(here, v128.load(heights + (other << 2))), liking), nearness);
          receiver = v128.bitselect(i32x4.add(i32x4.splat(other), lanes), receiver, f32x4.gt(drop, steepest));
          steepest = f32x4.pmax(steepest, drop);
          bits = i32x4.shr_u(bits, 4);
        }
      }
      v128.store(receivers + (at << 2), receiver);
    }
    v128.store(receivers + (((row + 1) * columns - 1) << 2), nowhere);
  }

  // The two buffers take turns, so that the last sweep lands in `flow`.
  let from = sweeps % 2 === 0 ? flow : spare;
  let to = sweeps % 2 === 0 ? spare : flow;
  for (let i = 0; i < count; i += 4) v128.store(from + (i << 2), i32x4.splat(1));
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (let i = 0; i < count; i += 4) v128.store(to + (i << 2), i32x4.splat(1));
    for (let i = 0; i < count; i++) {
      const target = to + (load<i32>(receivers + (i << 2)) << 2);
      store<i32>(target, load<i32>(target) + load<i32>(from + (i << 2)));
    }
    const last = to;
    to = from;
    from = last;
  }
}
