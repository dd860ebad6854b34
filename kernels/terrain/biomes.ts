import { add, all, div, get4, getBytes, getFloat, ints, least, most, mul, positive, set4, sub } from '../common/simd';

/** Counts the `edges` that each value has reached, times `scale`, onto `cells`. */
export function addBands(cells: usize, values: usize, count: i32, edges: usize, edgeCount: i32, scale: i32): void {
  for (let i = 0; i < count; i += 4) {
    const value = get4(values, i);
    let cell = get4(cells, i);
    for (let edge = 0; edge < edgeCount; edge++)
      cell = i32x4.add(cell, v128.and(f32x4.ge(value, all(getFloat(edges, edge))), ints(scale)));
    set4(cells, i, cell);
  }
}

/** Each sample's id from `table`, or 0 where `kinds` says sea. */
export function lookUpBiomes(out: usize, cells: usize, kinds: usize, table: usize, count: i32): void {
  for (let i = 0; i < count; i++)
    store<u8>(out + i, load<u8>(kinds + i) === 1 ? 0 : load<u8>(table + load<i32>(cells + (i << 2))));
}

/** Lowers `warmth`, in place, to the temperature at each height above the sea. */
export function coolWithHeight(warmth: usize, heights: usize, count: i32, seaLevel: f32, lapse: f32): void {
  for (let i = 0; i < count; i += 4)
    set4(warmth, i, sub(get4(warmth, i), mul(positive(sub(get4(heights, i), all(seaLevel))), all(lapse))));
}

/** Gives land the biome `id` where `mask` is a half or more, and writes the mask as bytes. */
export function placeBiome(ids: usize, shares: usize, mask: usize, id: u8, count: i32): void {
  for (let i = 0; i < count; i++) {
    const share = getFloat(mask, i);
    store<u8>(shares + i, <u8>(255 * share + 0.5));
    if (share >= 0.5 && load<u8>(ids + i) !== 0) store<u8>(ids + i, id);
  }
}

/** Moves each of `values` towards the span from `low` to `high`, by its byte of `shares`. */
export function pullWithin(values: usize, low: f32, high: f32, shares: usize, count: i32): void {
  for (let i = 0; i < count; i += 4) {
    if (load<u32>(shares + i) === 0) continue;
    const share = div(f32x4.convert_i32x4_s(getBytes(shares, i)), all(255));
    const own = get4(values, i);
    set4(values, i, add(mul(own, sub(all(1), share)), mul(least(most(own, all(low)), all(high)), share)));
  }
}
