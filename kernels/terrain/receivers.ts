import {
  add,
  all,
  choose,
  div,
  get4,
  getFloat,
  getInt,
  ints,
  least,
  length,
  most,
  mul,
  positive,
  set4,
  setFloat,
  setInt,
  sub,
} from '../common/simd';

const DIAGONAL: f32 = <f32>Math.SQRT1_2;

/** A drop, weighed by four bits of the cell's hash: from 1 - 15 * step to 1. */
function weigh(drop: v128, hash: v128, shift: i32, step: v128): v128 {
  const bits = f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(hash, shift), ints(15)));
  return mul(drop, sub(all(1), mul(bits, step)));
}

function edgeReceiver(
  receivers: usize,
  reach: usize,
  heights: usize,
  columns: i32,
  rows: i32,
  column: i32,
  row: i32,
): void {
  const cell = row * columns + column;
  let receiver = cell;
  let steepest: f32 = 0;
  let run: f32 = 1;
  for (let y = max(row - 1, 0); y <= min(row + 1, rows - 1); y++) {
    for (let x = max(column - 1, 0); x <= min(column + 1, columns - 1); x++) {
      const other = y * columns + x;
      const scale: f32 = x !== column && y !== row ? DIAGONAL : 1;
      const slope = (getFloat(heights, cell) - getFloat(heights, other)) * scale;
      if (slope > steepest || (slope === steepest && other < receiver)) {
        receiver = other;
        steepest = slope;
        run = 1 / scale;
      }
    }
  }
  setInt(receivers, cell, receiver);
  setFloat(reach, cell, run);
}

/** The inner cells' receivers by plain steepest descent, which needs no hash and no gradient. */
function findSteepest(
  receivers: usize,
  reach: usize,
  heights: usize,
  columns: i32,
  first: i32,
  end: i32,
  appeal: f32,
): void {
  for (let i = first; i < end; i += 4) {
    const here = get4(heights, i);
    let best = all(0);
    let offset = ints(0);
    let run = all(1);
    for (let pair = 0; pair < 4; pair++) {
      const away = pair === 0 ? 1 : pair === 1 ? columns : pair === 2 ? columns + 1 : columns - 1;
      const weight: f32 = pair < 2 ? 1 : appeal;
      const back = sub(here, get4(heights, i - away));
      const ahead = sub(here, get4(heights, i + away));
      const goesAhead = f32x4.gt(ahead, back);
      const score = mul(most(back, ahead), all(weight));
      const better = choose(goesAhead, f32x4.gt(score, best), f32x4.ge(score, best));
      best = most(best, score);
      offset = choose(better, choose(goesAhead, ints(away), ints(-away)), offset);
      run = choose(better, all(1 / weight), run);
    }
    set4(receivers, i, i32x4.add(i32x4.add(ints(i), i32x4(0, 1, 2, 3)), offset));
    set4(reach, i, run);
  }
}

/**
 * Gives each cell from `first` up to `end`, which lie inside the edge rows, the neighbour that it drains to
 * (itself for a pit) and the run to it, in cells.
 * With `jitter`, slopes are weighed at random and the run is the drop over the true gradient,
 * so that neither paths nor slopes favour the grid's eight directions.
 */
export function findReceivers(
  receivers: usize,
  reach: usize,
  heights: usize,
  columns: i32,
  first: i32,
  end: i32,
  seed: i32,
  jitter: f32,
  diagonalAppeal: f32,
): void {
  const step = all(jitter / 15);
  const diagonal = all(DIAGONAL);
  if (jitter === 0) findSteepest(receivers, reach, heights, columns, first, end, diagonalAppeal);
  for (let i = first; jitter > 0 && i < end; i += 4) {
    const cell = i32x4.add(ints(i), i32x4(0, 1, 2, 3));
    let hash = i32x4.mul(i32x4.add(cell, ints(seed)), ints(0x7feb352d));
    hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 15)), ints(0x846ca68b));
    hash = v128.xor(hash, i32x4.shr_u(hash, 16));
    const here = get4(heights, i);
    let best = all(0);
    let chosen = all(0);
    let offset = ints(0);
    let axial = all(0);
    let oblique = all(0);
    let steepest = all(0);
    for (let pair = 0; pair < 4; pair++) {
      const away = pair === 0 ? 1 : pair === 1 ? columns : pair === 2 ? columns + 1 : columns - 1;
      const scale = pair < 2 ? all(1) : diagonal;
      const appeal = pair < 2 ? scale : all(diagonalAppeal);
      const back = sub(here, get4(heights, i - away));
      const ahead = sub(here, get4(heights, i + away));
      const backScore = weigh(mul(back, appeal), hash, pair * 8, step);
      // On level ground, draining to an earlier cell leaves a few basins instead of one per cell.
      let better = f32x4.ge(backScore, best);
      best = most(best, backScore);
      chosen = choose(better, back, chosen);
      offset = choose(better, ints(-away), offset);
      const aheadScore = weigh(mul(ahead, appeal), hash, pair * 8 + 4, step);
      better = f32x4.gt(aheadScore, best);
      best = most(best, aheadScore);
      chosen = choose(better, ahead, chosen);
      offset = choose(better, ints(away), offset);
      const fall = mul(positive(most(back, ahead)), scale);
      steepest = most(steepest, fall);
      if (pair === 0) axial = fall;
      else if (pair === 1) axial = length(axial, fall);
      else if (pair === 2) oblique = fall;
      else oblique = length(oblique, fall);
    }
    const tiny = all(1e-9);
    const gradient = most(steepest, mul(add(axial, oblique), all(0.5)));
    set4(receivers, i, i32x4.add(cell, offset));
    set4(reach, i, least(most(div(add(chosen, tiny), add(gradient, tiny)), all(0.2)), all(1 / DIAGONAL)));
  }
}

/** After `findReceivers`: puts right the cells of the edge, and makes each outlet its own receiver. */
export function closeReceivers(
  receivers: usize,
  reach: usize,
  heights: usize,
  outlets: usize,
  columns: i32,
  rows: i32,
): void {
  for (let row = 0; row < rows; row++) {
    const stride = row === 0 || row === rows - 1 ? 1 : columns - 1;
    for (let column = 0; column < columns; column += stride)
      edgeReceiver(receivers, reach, heights, columns, rows, column, row);
  }
  for (let i = 0; i < columns * rows; i++) if (load<u8>(outlets + i)) setInt(receivers, i, i);
}

/** Lists the cells, each before its receiver, and adds each one's `flow` to all below it. `donors` is a byte a cell. */
export function accumulate(order: usize, flow: usize, receivers: usize, donors: usize, count: i32): void {
  memory.fill(donors, 0, count);
  for (let i = 0; i < count; i++) {
    const receiver = getInt(receivers, i);
    store<u8>(donors + receiver, load<u8>(donors + receiver) + <u8>(receiver !== i));
  }
  let listed = 0;
  for (let i = 0; i < count; i++) {
    if (load<u8>(donors + i)) continue;
    let cell = i;
    while (true) {
      setInt(order, listed++, cell);
      const receiver = getInt(receivers, cell);
      if (receiver === cell) break;
      setFloat(flow, receiver, getFloat(flow, receiver) + getFloat(flow, cell));
      const waiting = load<u8>(donors + receiver) - 1;
      store<u8>(donors + receiver, waiting);
      // A cell that the scan has yet to reach is left to it, which keeps the order close to the memory's.
      if (waiting || receiver > i) break;
      cell = receiver;
    }
  }
}
