const CLEAR: u32 = 256;
const END: u32 = 257;
const CODES: u32 = 4096;

/**
 * TIFF's LZW. Every string of the table already stands in the output, so an entry is only a place and a length there.
 * `table` has 8 bytes a code. Gives the number of bytes written, at most `capacity`, or -1 for a code that cannot be.
 */
export function decodeLzw(from: usize, length: usize, to: usize, capacity: usize, table: usize): i32 {
  const end = to + capacity;
  const bits = <u64>length * 8;
  let out = to;
  let bit: u64 = 0;
  let width: u32 = 9;
  let next: u32 = END + 1;
  let previousLength: usize = 0;
  while (out < end && bit + width <= bits) {
    const at = from + <usize>(bit >> 3);
    const window = ((<u32>load<u8>(at)) << 16) | ((<u32>load<u8>(at, 1)) << 8) | <u32>load<u8>(at, 2);
    const code = (window << (8 + <u32>(bit & 7))) >> (32 - width);
    bit += width;
    if (code === END) break;
    if (code === CLEAR) {
      width = 9;
      next = END + 1;
      previousLength = 0;
      continue;
    }
    if (previousLength > 0 && next < CODES) {
      store<usize>(table + next * 8, out - previousLength);
      store<usize>(table + next * 8, previousLength + 1, 4);
      next++;
      if (next + 1 === (<u32>1) << width && width < 12) width++;
    }
    if (code < CLEAR) {
      store<u8>(out++, code);
      previousLength = 1;
      continue;
    }
    if (code >= next) return -1;
    const start = load<usize>(table + code * 8);
    previousLength = min(load<usize>(table + code * 8, 4), end - out);
    for (let i: usize = 0; i < previousLength; i += 16) v128.store(out + i, v128.load(start + i));
    // The newest entry ends with the byte that has only now been written.
    if (start + previousLength > out) store<u8>(out + previousLength - 1, load<u8>(start));
    out += previousLength;
  }
  return <i32>(out - to);
}
