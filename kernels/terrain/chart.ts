import { add, all, get4, least, most, mul, root, set4, sub, toInts } from '../common/simd';

// A climate chart has groups of four values for each step of temperature and of the root of precipitation.
const COLDEST: f32 = -24;
const STEPS_PER_DEGREE: f32 = 2;
const STEPS_PER_ROOT: f32 = 0.8;
const TABLE_COLUMNS: i32 = 64;
const TABLE_ROWS: i32 = 128;

/** `size` is the bytes of an entry. */
function groupAt(entry: usize, size: i32, across: f32, down: f32): v128 {
  const upper = add(v128.load(entry), mul(sub(v128.load(entry + size), v128.load(entry)), all(across)));
  const below = entry + TABLE_COLUMNS * size;
  const lower = add(v128.load(below), mul(sub(v128.load(below + size), v128.load(below)), all(across)));
  return add(upper, mul(sub(lower, upper), all(down)));
}

/** Writes a plane for each of a chart's values, `pitch` bytes apart. */
export function lookUpChart(
  out: usize,
  pitch: i32,
  table: usize,
  groups: i32,
  temperature: usize,
  rain: usize,
  count: i32,
): void {
  const size = 16 * groups;
  for (let i = 0; i < count; i += 4) {
    // With zero first, a NaN in a lane past the end of a block becomes zero, not a wild address.
    const row = least(
      most(all(0), mul(sub(get4(temperature, i), all(COLDEST)), all(STEPS_PER_DEGREE))),
      all(<f32>TABLE_ROWS - 1.001),
    );
    const column = least(mul(root(most(all(0), get4(rain, i))), all(STEPS_PER_ROOT)), all(<f32>TABLE_COLUMNS - 1.001));
    const wholeRow = f32x4.floor(row);
    const wholeColumn = f32x4.floor(column);
    const entries = toInts(mul(add(mul(wholeRow, all(<f32>TABLE_COLUMNS)), wholeColumn), all(<f32>size)));
    const across = sub(column, wholeColumn);
    const down = sub(row, wholeRow);
    for (let group = 0; group < groups; group++) {
      const from = table + 16 * group;
      const a = groupAt(
        from + i32x4.extract_lane(entries, 0),
        size,
        f32x4.extract_lane(across, 0),
        f32x4.extract_lane(down, 0),
      );
      const b = groupAt(
        from + i32x4.extract_lane(entries, 1),
        size,
        f32x4.extract_lane(across, 1),
        f32x4.extract_lane(down, 1),
      );
      const c = groupAt(
        from + i32x4.extract_lane(entries, 2),
        size,
        f32x4.extract_lane(across, 2),
        f32x4.extract_lane(down, 2),
      );
      const d = groupAt(
        from + i32x4.extract_lane(entries, 3),
        size,
        f32x4.extract_lane(across, 3),
        f32x4.extract_lane(down, 3),
      );
      const lowAB = f32x4.shuffle(a, b, 0, 4, 1, 5);
      const lowCD = f32x4.shuffle(c, d, 0, 4, 1, 5);
      const highAB = f32x4.shuffle(a, b, 2, 6, 3, 7);
      const highCD = f32x4.shuffle(c, d, 2, 6, 3, 7);
      const first = out + 4 * group * pitch;
      set4(first, i, f32x4.shuffle(lowAB, lowCD, 0, 1, 4, 5));
      set4(first + pitch, i, f32x4.shuffle(lowAB, lowCD, 2, 3, 6, 7));
      set4(first + 2 * pitch, i, f32x4.shuffle(highAB, highCD, 0, 1, 4, 5));
      set4(first + 3 * pitch, i, f32x4.shuffle(highAB, highCD, 2, 3, 6, 7));
    }
  }
}
