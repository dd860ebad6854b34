import { add, all, get4, least, most, mul, root, set4, sub, toInts } from '../common/simd';

// A climate chart has eight values for each step of temperature and of the root of precipitation.
const COLDEST: f32 = -24;
const STEPS_PER_DEGREE: f32 = 2;
const STEPS_PER_ROOT: f32 = 0.8;
const TABLE_COLUMNS: i32 = 64;
const TABLE_ROWS: i32 = 128;

function chartAt(entry: usize, across: f32, down: f32): v128 {
  const upper = add(v128.load(entry), mul(sub(v128.load(entry, 32), v128.load(entry)), all(across)));
  const below = entry + TABLE_COLUMNS * 32;
  const lower = add(v128.load(below), mul(sub(v128.load(below, 32), v128.load(below)), all(across)));
  return add(upper, mul(sub(lower, upper), all(down)));
}

/** Writes four lanes of each of the eight values to `weights`. */
export function lookUpWeights(weights: usize, table: usize, temperature: v128, rain: v128): void {
  // With zero first, a NaN in a lane past the end of a block becomes zero, not a wild address.
  const row = least(
    most(all(0), mul(sub(temperature, all(COLDEST)), all(STEPS_PER_DEGREE))),
    all(<f32>TABLE_ROWS - 1.001),
  );
  const column = least(mul(root(most(all(0), rain)), all(STEPS_PER_ROOT)), all(<f32>TABLE_COLUMNS - 1.001));
  const wholeRow = f32x4.floor(row);
  const wholeColumn = f32x4.floor(column);
  const entries = i32x4.shl(toInts(add(mul(wholeRow, all(<f32>TABLE_COLUMNS)), wholeColumn)), 5);
  const across = sub(column, wholeColumn);
  const down = sub(row, wholeRow);
  for (let half: usize = 0; half < 2; half++) {
    const from = table + half * 16;
    const a = chartAt(
      from + i32x4.extract_lane(entries, 0),
      f32x4.extract_lane(across, 0),
      f32x4.extract_lane(down, 0),
    );
    const b = chartAt(
      from + i32x4.extract_lane(entries, 1),
      f32x4.extract_lane(across, 1),
      f32x4.extract_lane(down, 1),
    );
    const c = chartAt(
      from + i32x4.extract_lane(entries, 2),
      f32x4.extract_lane(across, 2),
      f32x4.extract_lane(down, 2),
    );
    const d = chartAt(
      from + i32x4.extract_lane(entries, 3),
      f32x4.extract_lane(across, 3),
      f32x4.extract_lane(down, 3),
    );
    const lowAB = f32x4.shuffle(a, b, 0, 4, 1, 5);
    const lowCD = f32x4.shuffle(c, d, 0, 4, 1, 5);
    const highAB = f32x4.shuffle(a, b, 2, 6, 3, 7);
    const highCD = f32x4.shuffle(c, d, 2, 6, 3, 7);
    v128.store(weights + half * 64, f32x4.shuffle(lowAB, lowCD, 0, 1, 4, 5));
    v128.store(weights + half * 64, f32x4.shuffle(lowAB, lowCD, 2, 3, 6, 7), 16);
    v128.store(weights + half * 64, f32x4.shuffle(highAB, highCD, 0, 1, 4, 5), 32);
    v128.store(weights + half * 64, f32x4.shuffle(highAB, highCD, 2, 3, 6, 7), 48);
  }
}

export function lookUpChart(out: usize, pitch: i32, table: usize, temperature: usize, rain: usize, count: i32): void {
  const scratch = out + 4 * pitch;
  for (let i = 0; i < count; i += 4) {
    lookUpWeights(scratch, table, get4(temperature, i), get4(rain, i));
    for (let channel = 0; channel < 4; channel++) set4(out + channel * pitch, i, v128.load(scratch + 16 * channel));
  }
}
