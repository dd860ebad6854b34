// The coarsest level's valley network, on a square whose outermost cells are a wall of infinite height.
// `steps` holds the offsets of a cell's eight ways down, straight ones first. `liking` holds a plane of weights for each.

function float(array: usize, i: i32): f64 {
  return f64(load<f32>(array + (i << 2)));
}

function integer(array: usize, i: i32): i32 {
  return load<i32>(array + (i << 2));
}

function pair(array: usize, i: i32): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(array + (i << 2)));
}

/** Lowers each cell to the cheapest climb from a neighbour, sweeping down the square and up again by turns. */
export function climb(heights: usize, steepness: usize, liking: usize, steps: usize, side: i32, sweeps: i32): void {
  const count = side * side;
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (let row = 1; row < side - 1; row++) {
      for (let column = 1; column < side - 1; column++) {
        const i = sweep % 2 === 0 ? row * side + column : count - 1 - row * side - column;
        const cost = f64x2.splat(0.2 * float(steepness, i));
        let least = f64x2.splat(float(heights, i));
        for (let way = 0; way < 8; way += 2) {
          const others = f64x2(float(heights, i + integer(steps, way)), float(heights, i + integer(steps, way + 1)));
          const weights = f64x2(float(liking, way * count + i), float(liking, (way + 1) * count + i));
          least = f64x2.pmin(least, f64x2.add(others, f64x2.div(cost, weights)));
        }
        store<f32>(heights + (i << 2), f32(min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1))));
      }
    }
  }
}

/** Each cell's steepest weighted way down, or -1. */
function chooseWays(heights: usize, liking: usize, steps: usize, ways: usize, side: i32): void {
  const count = side * side;
  memory.fill(ways, 255, count << 2);
  for (let row = 1; row < side - 1; row++) {
    const end = (row + 1) * side - 1;
    for (let i = row * side + 1; i < end; i += 2) {
      const here = pair(heights, i);
      let steepest = f64x2.splat(0);
      let best = i32x4.splat(-1);
      for (let way = 0; way < 8; way++) {
        const drop = f64x2.mul(f64x2.sub(here, pair(heights, i + integer(steps, way))), pair(liking, way * count + i));
        best = v128.bitselect(i32x4.splat(way), best, f64x2.gt(drop, steepest));
        steepest = f64x2.pmax(steepest, drop);
      }
      store<i32>(ways + (i << 2), i32x4.extract_lane(best, 0));
      store<i32>(ways + (i << 2), i32x4.extract_lane(best, 2), 4);
    }
    store<i32>(ways + (end << 2), -1);
  }
}

/**
 * Moves the heights towards the steady state of their own streams, which makes the streams gather.
 * `slopes` is indexed by the cells drained. `scratch` holds five values for each cell, and starts as zeros.
 */
export function erode(
  heights: usize,
  steepness: usize,
  liking: usize,
  steps: usize,
  slopes: usize,
  scratch: usize,
  side: i32,
): void {
  const count = side * side;
  const ways = scratch;
  const donors = scratch + 4 * count;
  const drained = scratch + 8 * count;
  const steady = scratch + 12 * count;
  const order = scratch + 16 * count;
  chooseWays(heights, liking, steps, ways, side);
  for (let i = 0; i < count; i++) {
    store<i32>(drained + (i << 2), 1);
    if (integer(ways, i) < 0) continue;
    const receiver = i + integer(steps, integer(ways, i));
    store<i32>(donors + (receiver << 2), integer(donors, receiver) + 1);
  }
  // Storing always and counting only some avoids a branch that cannot be predicted.
  let listed = 0;
  for (let i = 0; i < count; i++) {
    store<i32>(order + (listed << 2), i);
    listed += i32(integer(donors, i) === 0);
  }
  for (let k = 0; k < listed; k++) {
    const i = integer(order, k);
    if (integer(ways, i) < 0) continue;
    const receiver = i + integer(steps, integer(ways, i));
    store<i32>(drained + (receiver << 2), integer(drained, receiver) + integer(drained, i));
    store<i32>(donors + (receiver << 2), integer(donors, receiver) - 1);
    store<i32>(order + (listed << 2), receiver);
    listed += i32(integer(donors, receiver) === 0);
  }
  for (let k = listed - 1; k >= 0; k--) {
    const i = integer(order, k);
    const way = integer(ways, i);
    if (way < 0) continue;
    const rise = select<f64>(1, Math.SQRT2, way < 4) * float(steepness, i) * float(slopes, integer(drained, i));
    store<f32>(steady + (i << 2), f32(float(steady, i + integer(steps, way)) + rise));
    store<f32>(heights + (i << 2), f32(float(heights, i) + 0.4 * (float(steady, i) - float(heights, i))));
  }
}

/**
 * A stream that runs diagonally passes between two higher cells, which become a dam once the ground is smoothed.
 * This cuts the lower of them down towards the stream, the further the more it drains. `scratch` is as `erode` left it.
 */
export function openDiagonals(heights: usize, steps: usize, scratch: usize, side: i32): void {
  const count = side * side;
  for (let k = 0; k < count; k++) {
    const i = integer(scratch + 16 * count, k);
    const way = integer(scratch, i);
    if (way < 4) continue;
    const receiver = i + integer(steps, way);
    const across = (way & 1) * 2 - 1;
    const bank = float(heights, i + across) < float(heights, receiver - across) ? i + across : receiver - across;
    const drained = f64(integer(scratch + 8 * count, i));
    const excess = float(heights, bank) - 0.5 * (float(heights, i) + float(heights, receiver));
    if (excess > 0) store<f32>(heights + (bank << 2), f32(float(heights, bank) - (excess * drained) / (drained + 4)));
  }
}
