// From the planes of a JPEG to RGB, a row at a time.

/**
 * Spreads `count` samples over `factor` times as many. Where a sample covers two pixels, each takes three parts of it to
 * one of its neighbour, as in libjpeg. `far` is the neighbouring row, or `near` again. `sums` needs 2 * count + 32 bytes.
 */
export function spreadRow(near: usize, far: usize, count: usize, factor: usize, sums: usize, to: usize): void {
  const three = i16x8.splat(3);
  sums += 2;
  for (let i: usize = 0; i < count; i += 8)
    v128.store(sums + 2 * i, i16x8.add(i16x8.mul(v128.load8x8_u(near + i), three), v128.load8x8_u(far + i)));
  if (factor !== 2) {
    for (let i: usize = 0; i < count; i++) {
      const level = (load<u16>(sums + 2 * i) + 2) >> 2;
      for (const end = to + factor; to < end; to++) store<u8>(to, level);
    }
    return;
  }
  store<u16>(sums - 2, load<u16>(sums));
  store<u16>(sums + 2 * count, load<u16>(sums + 2 * count - 2));
  for (let at: usize = 0; at < 2 * count; at += 16) {
    const own = i16x8.add(i16x8.mul(v128.load(sums + at), three), i16x8.splat(8));
    const even = i16x8.shr_u(i16x8.add(own, v128.load(sums + at - 2)), 4);
    const odd = i16x8.shr_u(i16x8.add(own, i16x8.sub(v128.load(sums + at + 2), i16x8.splat(1))), 4);
    v128.store(to + at, v128.or(even, i16x8.shl(odd, 8)));
  }
}

function times(values: v128, fraction: f32): v128 {
  return i16x8.q15mulr_sat_s(values, i16x8.splat(<i16>(fraction * 32768)));
}

/** Interleaves three rows, which hold red, green and blue, or else Y, Cb and Cr. */
export function joinColours(first: usize, second: usize, third: usize, count: usize, isRgb: bool, to: usize): void {
  for (let i: usize = 0; i < count; i += 8, to += 24) {
    let red = v128.load8x8_u(first + i);
    let green = v128.load8x8_u(second + i);
    let blue = v128.load8x8_u(third + i);
    if (!isRgb) {
      const luma = red;
      const cb = i16x8.sub(green, i16x8.splat(128));
      const cr = i16x8.sub(blue, i16x8.splat(128));
      red = i16x8.add(i16x8.add(luma, cr), times(cr, 0.402));
      green = i16x8.sub(luma, i16x8.add(times(cb, 0.344136), times(cr, 0.714136)));
      blue = i16x8.add(i16x8.add(luma, cb), times(cb, 0.772));
    }
    const pair = i8x16.narrow_i16x8_u(red, green);
    const blues = i8x16.narrow_i16x8_u(blue, blue);
    v128.store(to, i8x16.shuffle(pair, blues, 0, 8, 16, 1, 9, 17, 2, 10, 18, 3, 11, 19, 4, 12, 20, 5));
    v128.store64_lane(to + 16, i8x16.shuffle(pair, blues, 13, 21, 6, 14, 22, 7, 15, 23, 0, 0, 0, 0, 0, 0, 0, 0), 0);
  }
}
