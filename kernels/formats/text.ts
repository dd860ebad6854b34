/**
 * The most values that text can hold: its words, or with a separator other than a space, its separators and line ends.
 * The byte before `at` is read too, and `length` is a multiple of 16.
 */
export function countFields(at: usize, length: usize, separator: u8): i32 {
  const space = i8x16.splat(32);
  let count = 0;
  for (const end = at + length; at < end; at += 16) {
    const bytes = v128.load(at);
    const filled = i8x16.gt_u(bytes, space);
    const before = v128.load(at - 1);
    const marks =
      separator === 32
        ? v128.andnot(filled, i8x16.gt_u(before, space))
        : v128.or(i8x16.eq(bytes, i8x16.splat(separator)), i8x16.le_u(bytes, i8x16.splat(13)));
    count += popcnt(i8x16.bitmask(marks));
  }
  return count;
}

/** Whether any byte is beyond ASCII; `length` is a multiple of 16. */
export function hasHighBytes(at: usize, length: usize): bool {
  let bits = i8x16.splat(0);
  for (const end = at + length; at < end; at += 16) bits = v128.or(bits, v128.load(at));
  return i8x16.bitmask(bits) !== 0;
}
