// Pits are resolved on the small graph of basins, not cell by cell (Cordonnier, Bovy and Braun 2019).
import { get4, getFloat, getInt, set4, setFloat, setInt } from '../common/simd';

/** The lowest crossing between two basins, and its place in each one's list. */
@unmanaged
class Pass {
  height: f32;
  lowBasin: i32;
  highBasin: i32;
  cell: i32;
  otherCell: i32;
  nextOfLow: i32;
  nextOfHigh: i32;
}

/** For each mask of four lanes: four times the numbers of those that are set. */
const SET_LANES = memory.data<i32>([
  0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 4, 0, 0, 8, 0, 0, 0, 0, 8, 0, 0, 4, 8, 0, 0, 0, 4, 8, 0, 12, 0, 0, 0, 0, 12, 0,
  0, 4, 12, 0, 0, 0, 4, 12, 0, 8, 12, 0, 0, 0, 8, 12, 0, 4, 8, 12, 0, 0, 4, 8, 12,
]);

function passAt(passes: usize, index: i32): Pass {
  return changetype<Pass>(passes + (index << 5));
}

/** Labels each cell with its basin, 0 for all that reach an outlet, and returns the number of labels. */
export function labelBasins(labels: usize, receivers: usize, outlets: usize, path: usize, count: i32): i32 {
  memory.fill(labels, 255, count << 2);
  let basins = 1;
  for (let i = 0; i < count; i++) {
    // Most cells drain to one that has its label already.
    const known = getInt(labels, getInt(receivers, i));
    if (known >= 0) {
      setInt(labels, i, known);
      continue;
    }
    let cell = i;
    let depth = 0;
    let label = getInt(labels, cell);
    while (label < 0) {
      setInt(path, depth++, cell);
      const receiver = getInt(receivers, cell);
      if (receiver === cell) label = load<u8>(outlets + cell) ? 0 : basins++;
      else label = getInt(labels, receiver);
      cell = receiver;
    }
    while (depth) setInt(labels, getInt(path, --depth), label);
  }
  return basins;
}

/**
 * Finds the passes (32 bytes each, numbered from 1). `slots` is a hash table of twice `capacity`, a power of two.
 * `list` is scratch for four numbers a column. Returns false if there are more than `capacity`.
 */
export function findPasses(
  passes: usize,
  firstPass: usize,
  slots: usize,
  list: usize,
  capacity: i32,
  labels: usize,
  basins: i32,
  heights: usize,
  columns: i32,
  rows: i32,
): bool {
  memory.fill(slots, 0, capacity << 3);
  memory.fill(firstPass, 0, basins << 2);
  const mask = 2 * capacity - 1;
  let found = 0;
  for (let row = 0; row < rows; row++) {
    // Listing the crossings without branches first is quicker than meeting them one by one.
    let crossings = 0;
    for (let direction = 0; direction < (row < rows - 1 ? 4 : 1); direction++) {
      const away = direction ? columns + direction - 2 : 1;
      const end = (row + 1) * columns - (direction === 0 || direction === 3 ? 1 : 0);
      for (let i = row * columns + (direction === 1 ? 1 : 0); i < end; i += 4) {
        const lanes = i32x4.bitmask(i32x4.ne(get4(labels, i), get4(labels, i + away))) & ((1 << min(4, end - i)) - 1);
        set4(list, crossings, i32x4.add(i32x4.splat(4 * i + direction), v128.load(SET_LANES + (lanes << 4))));
        crossings += popcnt(lanes);
      }
    }
    for (let crossing = 0; crossing < crossings; crossing++) {
      const cell = getInt(list, crossing) >> 2;
      const direction = getInt(list, crossing) & 3;
      const away = select(columns + direction - 2, 1, direction);
      const low = min(getInt(labels, cell), getInt(labels, cell + away));
      const high = max(getInt(labels, cell), getInt(labels, cell + away));
      const height = f32x4.extract_lane(f32x4.pmax(get4(heights, cell), get4(heights, cell + away)), 0);
      let slot = (high * 8 + ((low * 0x9e3779b1) >>> 27)) & mask;
      let index = getInt(slots, slot);
      while (index && (passAt(passes, index).lowBasin !== low || passAt(passes, index).highBasin !== high)) {
        slot = (slot + 7919) & mask;
        index = getInt(slots, slot);
      }
      if (!index) {
        if (++found >= capacity) return false;
        index = found;
        setInt(slots, slot, index);
        startPass(passes, firstPass, index, low, high);
      }
      const pass = passAt(passes, index);
      const isLower = height < pass.height;
      pass.height = f32x4.extract_lane(f32x4.pmin(f32x4.splat(pass.height), f32x4.splat(height)), 0);
      pass.cell = select(cell, pass.cell, isLower);
      pass.otherCell = select(cell + away, pass.otherCell, isLower);
    }
  }
  return true;
}

function startPass(passes: usize, firstPass: usize, index: i32, low: i32, high: i32): void {
  const pass = passAt(passes, index);
  pass.height = Infinity;
  pass.lowBasin = low;
  pass.highBasin = high;
  pass.nextOfLow = getInt(firstPass, low);
  pass.nextOfHigh = getInt(firstPass, high);
  setInt(firstPass, low, index);
  setInt(firstPass, high, index);
}

// The heap's entries are a pass's height, as an integer of the same order, above its number.
function push(heap: usize, size: i32, height: f32, index: i32): void {
  const bits = reinterpret<i32>(height);
  const entry = ((<i64>(bits ^ ((bits >> 31) & 0x7fffffff))) << 32) | index;
  let at = size;
  while (at && load<i64>(heap + (((at - 1) >> 1) << 3)) > entry) {
    store<i64>(heap + (at << 3), load<i64>(heap + (((at - 1) >> 1) << 3)));
    at = (at - 1) >> 1;
  }
  store<i64>(heap + (at << 3), entry);
}

/** `size` is the number of entries left afterwards. */
function pop(heap: usize, size: i32): i32 {
  const top = load<i32>(heap);
  const entry = load<i64>(heap + (size << 3));
  let at = 0;
  for (let child = 1; child < size; child = 2 * at + 1) {
    child += <i32>(load<i64>(heap + (child << 3), 8) < load<i64>(heap + (child << 3)));
    if (load<i64>(heap + (child << 3)) >= entry) break;
    store<i64>(heap + (at << 3), load<i64>(heap + (child << 3)));
    at = child;
  }
  store<i64>(heap + (at << 3), entry);
  return top;
}

/** Floods from the outlets. Gives each basin its spill level, and turns the path from its pass to its pit round. */
export function floodBasins(
  levels: usize,
  receivers: usize,
  passes: usize,
  firstPass: usize,
  heap: usize,
  labels: usize,
  basins: i32,
): void {
  for (let basin = 0; basin < basins; basin++) setFloat(levels, basin, basin ? Infinity : -Infinity);
  let size = 0;
  let basin = 0;
  while (basin >= 0) {
    for (let index = getInt(firstPass, basin); index; ) {
      const pass = passAt(passes, index);
      const isLow = pass.lowBasin === basin;
      if (getFloat(levels, isLow ? pass.highBasin : pass.lowBasin) === Infinity) push(heap, size++, pass.height, index);
      index = isLow ? pass.nextOfLow : pass.nextOfHigh;
    }
    basin = -1;
    while (size && basin < 0) {
      const pass = passAt(passes, pop(heap, --size));
      const firstIsNew = getFloat(levels, getInt(labels, pass.cell)) === Infinity;
      let cell = firstIsNew ? pass.cell : pass.otherCell;
      let receiver = firstIsNew ? pass.otherCell : pass.cell;
      if (getFloat(levels, getInt(labels, cell)) !== Infinity) continue;
      basin = getInt(labels, cell);
      setFloat(levels, basin, max(pass.height, getFloat(levels, getInt(labels, receiver))));
      while (cell !== receiver) {
        const next = getInt(receivers, cell);
        setInt(receivers, cell, receiver);
        receiver = cell;
        cell = next;
      }
    }
  }
}

export function fillBasins(out: usize, heights: usize, labels: usize, levels: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    v128.store32_lane(out + (i << 2), f32x4.pmax(get4(heights, i), get4(levels, getInt(labels, i))), 0);
  }
}
