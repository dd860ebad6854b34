import { getFloat, getInt, setFloat, setInt } from '../common/simd';

/** Written as bits, since runtimes differ in the NaN that arithmetic gives. */
const DRY: i32 = 0x7fc00000;

/** Wets each sample whose height lies between the bed and the level of the body of water on its `nearest` cell. */
export function floodRow(
  surface: usize,
  kinds: usize,
  heights: usize,
  columns: i32,
  nearest: usize,
  bodies: usize,
  levels: usize,
  beds: usize,
): void {
  for (let i = 0; i < columns; i++) {
    const body = <i32>load<u16>(bodies + (getInt(nearest, i) << 1));
    const height = getFloat(heights, i);
    const isWet = height <= getFloat(levels, body) && height >= getFloat(beds, body);
    setInt(surface, i, isWet ? getInt(levels, body) : DRY);
    store<u8>(kinds + i, isWet ? (body ? 2 : 1) : 0);
  }
}

function threeAcross(at: usize): v128 {
  return v128.or(v128.or(v128.load(at - 1), v128.load(at)), v128.load(at + 1));
}

/** Raises each dry sample to the surface of any water beside it, so that no water hangs in the air. Spoils the outer ring. */
export function holdWater(heights: usize, surface: usize, kinds: usize, columns: i32, count: i32): void {
  const end = count - columns - 1;
  const zero = i8x16.splat(0);
  for (let i = columns + 1; i < end; i += 16) {
    const around = v128.or(
      v128.or(threeAcross(kinds + i - columns), threeAcross(kinds + i)),
      threeAcross(kinds + i + columns),
    );
    for (
      let lanes = i8x16.bitmask(v128.and(i8x16.eq(v128.load(kinds + i), zero), i8x16.ne(around, zero)));
      lanes;
      lanes &= lanes - 1
    ) {
      const cell = i + ctz(lanes);
      if (cell >= end) break;
      for (let middle = cell - columns; middle <= cell + columns; middle += columns) {
        for (let other = middle - 1; other <= middle + 1; other++) {
          if (getFloat(surface, other) > getFloat(heights, cell)) setFloat(heights, cell, getFloat(surface, other));
        }
      }
    }
  }
}
