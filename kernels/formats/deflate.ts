// Deflate for filtered rasters: a Huffman code for each block, and runs of one byte as the only matches.
// Such data has few other repeats, so this packs about as well as zlib's run-length mode and is several times faster.

const SYMBOLS = 286;
const END_OF_BLOCK = 256;
// Four codes and the seven bits left from before fit one 64-bit word.
const LONGEST_CODE = 14;
// A block may be twice this. Past 128 kB, some inflaters (fflate, as a stream) lose bytes.
const BLOCK: usize = 1 << 16;
const LONGEST_RUN: usize = 258;

// Offsets into the scratch memory. Counts are kept four times over, so that equal bytes do not wait on each other.
const TABLE: usize = 1152;
const COUNTS: usize = 0;
const CODES: usize = 4 * TABLE;
const ORDER: usize = 5 * TABLE;
const WEIGHTS: usize = 6 * TABLE;
const PARENTS: usize = 8 * TABLE;
const NEXT_CODES: usize = 10 * TABLE;

let out: usize = 0;
let pending: u64 = 0;
let pendingBits: u64 = 0;

function get(table: usize, index: i32): i32 {
  return load<i32>(table + ((<usize>index) << 2));
}

function set(table: usize, index: i32, value: i32): void {
  store<i32>(table + ((<usize>index) << 2), value);
}

function put(value: i32, bits: i32): void {
  pending |= (<u64>value) << pendingBits;
  pendingBits += <u64>bits;
  store<u64>(out, pending);
  out += <usize>(pendingBits >> 3);
  pending >>= pendingBits & 56;
  pendingBits &= 7;
}

function reversed(code: i32, bits: i32): i32 {
  let result = 0;
  for (let bit = 0; bit < bits; bit++) result = (result << 1) | ((code >> bit) & 1);
  return result;
}

/** How many bytes from `at` repeat the one before, given that the first eight do. */
function runAt(at: usize, end: usize): usize {
  let length: usize = 8;
  const most = min(LONGEST_RUN, end - at);
  while (length < most) {
    const different = ~i8x16.bitmask(i8x16.eq(v128.load(at + length), v128.load(at + length - 1)));
    length += <usize>ctz(different);
    if (different & 0xffff) break;
  }
  return min(length, most);
}

function extraBitsOf(run: usize): i32 {
  return run === LONGEST_RUN ? 0 : max(0, 29 - clz(<i32>run - 3));
}

function symbolOf(run: usize): i32 {
  const extra = extraBitsOf(run);
  return run === LONGEST_RUN ? 285 : 257 + 4 * extra + ((<i32>run - 3) >> extra);
}

function tally(table: usize, symbol: u64): void {
  const at = table + ((<usize>symbol) << 2);
  store<i32>(at, load<i32>(at) + 1);
}

function countSymbols(at: usize, end: usize, counts: usize): void {
  memory.fill(counts, 0, 4 * TABLE);
  tally(counts, END_OF_BLOCK);
  tally(counts, load<u8>(at++));
  while (at + 8 <= end) {
    const bytes = load<u64>(at);
    if (bytes === load<u64>(at - 1)) {
      const run = runAt(at, end);
      tally(counts, symbolOf(run));
      at += run;
      continue;
    }
    tally(counts, bytes & 255);
    tally(counts + TABLE, (bytes >> 8) & 255);
    tally(counts + 2 * TABLE, (bytes >> 16) & 255);
    tally(counts + 3 * TABLE, (bytes >> 24) & 255);
    tally(counts, (bytes >> 32) & 255);
    tally(counts + TABLE, (bytes >> 40) & 255);
    tally(counts + 2 * TABLE, (bytes >> 48) & 255);
    tally(counts + 3 * TABLE, bytes >> 56);
    at += 8;
  }
  while (at < end) tally(counts, load<u8>(at++));
  for (let i = 0; i < 256; i++) {
    set(counts, i, get(counts, i) + get(counts + TABLE, i) + get(counts + 2 * TABLE, i) + get(counts + 3 * TABLE, i));
  }
}

/** Lists the symbols that occur, rarest first, and gives their number. */
function sortSymbols(counts: usize, order: usize): i32 {
  let used = 0;
  for (let symbol = 0; symbol < SYMBOLS; symbol++) {
    const count = get(counts, symbol);
    if (count === 0) continue;
    let place = used++;
    for (; place > 0 && get(counts, get(order, place - 1)) > count; place--) set(order, place, get(order, place - 1));
    set(order, place, symbol);
  }
  return used;
}

/** Huffman's method with two queues, no symbol counting as rarer than `floor`. Leaves each node's depth in PARENTS. */
function growTree(scratch: usize, used: i32, floor: i32): i32 {
  const weights = scratch + WEIGHTS;
  const parents = scratch + PARENTS;
  const root = 2 * used - 2;
  for (let i = 0; i < used; i++) set(weights, i, max(floor, get(scratch + COUNTS, get(scratch + ORDER, i))));
  let leaf = 0;
  let branch = used;
  for (let node = used; node <= root; node++) {
    let weight = 0;
    for (let child = 0; child < 2; child++) {
      const lightest =
        leaf < used && (branch === node || get(weights, leaf) <= get(weights, branch)) ? leaf++ : branch++;
      weight += get(weights, lightest);
      set(parents, lightest, node);
    }
    set(weights, node, weight);
  }
  set(parents, root, 0);
  for (let node = root - 1; node >= 0; node--) set(parents, node, get(parents, get(parents, node)) + 1);
  return get(parents, 0);
}

/** Fills CODES with each symbol's bits, above its length in the low byte. */
function chooseCodes(scratch: usize): void {
  const codes = scratch + CODES;
  const next = scratch + NEXT_CODES;
  const used = sortSymbols(scratch + COUNTS, scratch + ORDER);
  let floor = 1;
  while (growTree(scratch, used, floor) > LONGEST_CODE) floor *= 2;
  memory.fill(codes, 0, TABLE);
  memory.fill(next, 0, 64);
  for (let i = 0; i < used; i++) {
    const length = get(scratch + PARENTS, i);
    set(codes, get(scratch + ORDER, i), length);
    tally(next, length);
  }
  for (let length = 1, code = 0; length <= LONGEST_CODE; length++) {
    const count = get(next, length);
    set(next, length, code);
    code = (code + count) << 1;
  }
  for (let symbol = 0; symbol < SYMBOLS; symbol++) {
    const length = get(codes, symbol);
    if (length === 0) continue;
    set(codes, symbol, (reversed(get(next, length), length) << 8) | length);
    tally(next, length);
  }
}

function putSymbol(codes: usize, symbol: i32): void {
  put(get(codes, symbol) >> 8, get(codes, symbol) & 255);
}

// Lengths are written plainly, in four bits each: a block is too long for packing them to matter.
function putHeader(codes: usize): void {
  put(4 | ((SYMBOLS - 257) << 3) | (1 << 8) | (15 << 13), 17);
  for (let i = 0; i < 19; i++) put(i < 3 ? 0 : 4, 3);
  for (let symbol = 0; symbol < SYMBOLS + 2; symbol++)
    put(reversed(symbol < SYMBOLS ? get(codes, symbol) & 255 : 1, 4), 4);
}

function putBlock(at: usize, end: usize, codes: usize): void {
  putSymbol(codes, load<u8>(at++));
  while (at + 8 <= end) {
    if (load<u64>(at) === load<u64>(at - 1)) {
      const run = runAt(at, end);
      putSymbol(codes, symbolOf(run));
      // The one bit more is the code of distance 1.
      put((<i32>run - 3) & ((1 << extraBitsOf(run)) - 1), extraBitsOf(run) + 1);
      at += run;
      continue;
    }
    let to = out;
    let word = pending;
    let bits = pendingBits;
    do {
      for (const stop = at + 8; at < stop; at += 4) {
        const a = <u64>load<u32>(codes + ((<usize>load<u8>(at)) << 2));
        const b = <u64>load<u32>(codes + ((<usize>load<u8>(at, 1)) << 2));
        const c = <u64>load<u32>(codes + ((<usize>load<u8>(at, 2)) << 2));
        const d = <u64>load<u32>(codes + ((<usize>load<u8>(at, 3)) << 2));
        // A shift takes only the low six bits of its count, which hold the length.
        word |= ((a >> 8) | ((b >> 8) << a) | (((c >> 8) | ((d >> 8) << c)) << (a + b))) << bits;
        bits += (a + b + c + d) & 63;
        store<u64>(to, word);
        to += <usize>(bits >> 3);
        word >>= bits & 56;
        bits &= 7;
      }
    } while (at + 8 <= end && load<u64>(at) !== load<u64>(at - 1));
    out = to;
    pending = word;
    pendingBits = bits;
  }
  while (at < end) putSymbol(codes, load<u8>(at++));
  putSymbol(codes, END_OF_BLOCK);
}

/**
 * Writes blocks that end on a byte and are not final, and gives their length.
 * `to` needs twice `length` and 256 bytes more; `scratch` needs 16 KB.
 */
export function deflateRuns(from: usize, length: usize, to: usize, scratch: usize): i32 {
  out = to;
  pending = 0;
  pendingBits = 0;
  for (const end = from + length; from < end; ) {
    const stop = end - from < 2 * BLOCK ? end : from + BLOCK;
    countSymbols(from, stop, scratch + COUNTS);
    chooseCodes(scratch);
    putHeader(scratch + CODES);
    putBlock(from, stop, scratch + CODES);
    from = stop;
  }
  put(0, 3);
  put(0, <i32>(8 - pendingBits) & 7);
  put(0, 16);
  put(0xffff, 16);
  return <i32>(out - to);
}
