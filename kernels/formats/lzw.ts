const CLEAR: u32 = 256;
const END: u32 = 257;
const CODES: u32 = 4096;

/**
 * TIFF's LZW. Every string of the table already stands in the output, so an entry is only a place and a length there.
 * `table` has 8 bytes a code and then 256 more, where the single bytes stand.
 * Gives the number of bytes written, at most `capacity`, or -1 for a code that cannot be.
 */
export function decodeLzw(from: usize, length: usize, to: usize, capacity: usize, table: usize): i32 {
  for (let byte: usize = 0; byte < 256; byte++) {
    store<u8>(table + CODES * 8 + byte, byte);
    store<usize>(table + byte * 8, table + CODES * 8 + byte);
    store<usize>(table + byte * 8, 1, 4);
  }
  const end = to + capacity;
  const bits = <u64>length * 8;
  let out = to;
  let bit: u64 = 0;
  let width: u32 = 9;
  // The entry that the code being read completes; just after a clearing there is none, and END's place takes it.
  let newest: u32 = END;
  while (out < end && bit + width <= bits) {
    const word = load<u32>(from + <usize>(bit >> 3));
    const window = (word << 24) | ((word & 0xff00) << 8) | ((word >> 8) & 0xff00);
    const code = (window << (<u32>bit & 7)) >> (32 - width);
    bit += width;
    if (code - CLEAR < 2) {
      if (code === END) break;
      width = 9;
      newest = END;
      continue;
    }
    if (code > newest) return -1;
    const start = load<usize>(table + code * 8);
    const count = min(load<usize>(table + code * 8, 4), end - out);
    v128.store(out, v128.load(start));
    for (let i: usize = 16; i < count; i += 16) v128.store(out + i, v128.load(start + i));
    // The newest entry ends with the byte that has only now been written.
    if (code === newest && start + count > out) store<u8>(out + count - 1, load<u8>(start));
    if (newest < CODES - 1) {
      newest++;
      store<usize>(table + newest * 8, out);
      store<usize>(table + newest * 8, count + 1, 4);
      if (newest + 1 === (<u32>1) << width && width < 12) width++;
    }
    out += count;
  }
  return <i32>(out - to);
}
