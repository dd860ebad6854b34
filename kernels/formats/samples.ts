/** Reverses the bytes of each sample of 2, 4 or 8 bytes. */
export function swapBytes(at: usize, length: usize, sampleBytes: i32): void {
  const order = v128.xor(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(sampleBytes - 1)),
  );
  for (let i: usize = 0; i < length; i += 16) v128.store(at + i, i8x16.swizzle(v128.load(at + i), order));
}
