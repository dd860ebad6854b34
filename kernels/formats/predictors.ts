// TIFF's predictor 3 splits a row into byte planes, high byte first, and differences those.

/** Applies predictor 3 to float32 rows. `planes` has room for one row, after a spare byte. */
export function predictFloats(from: usize, to: usize, planes: usize, columns: usize, rows: i32): void {
  const rowBytes = columns * 4;
  store<u8>(planes++, 0);
  for (let row = 0; row < rows; row++, from += rowBytes, to += rowBytes) {
    let i: usize = 0;
    for (; i + 4 <= columns; i += 4) {
      const split = i8x16.swizzle(v128.load(from + i * 4), i8x16(3, 7, 11, 15, 2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12));
      v128.store32_lane(planes + i, split, 0);
      v128.store32_lane(planes + columns + i, split, 1);
      v128.store32_lane(planes + columns * 2 + i, split, 2);
      v128.store32_lane(planes + columns * 3 + i, split, 3);
    }
    for (; i < columns; i++) {
      for (let plane: usize = 0; plane < 4; plane++)
        store<u8>(planes + plane * columns + i, load<u8>(from + i * 4 + 3 - plane));
    }
    for (i = 0; i < rowBytes; i += 16) v128.store(to + i, i8x16.sub(v128.load(planes + i), v128.load(planes + i - 1)));
  }
}
