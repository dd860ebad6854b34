import { getFloat, setFloat, setInt } from '../common/simd';

/** What the broad patterns give at a texel. The furrows, lichen and scars are cut sharply at full size. */
const SLOPE = 0;
const PLATE = 1;
const HEIGHT = 2;
const TONE = 3;
const WARMTH = 4;
const LICHEN = 5;
const SCAR = 6;
const FIELDS = 7;

/** With no branch, which noise would make the processor guess wrong. */
function unit(value: f32): f32 {
  return 0.5 * (abs(value) - abs(value - 1) + 1);
}

function zigzag(value: f32): f32 {
  return 2 * abs(value - nearest(value));
}

/** Ridges, furrows and stains for `count` texels from `first` on. */
export function barkPlatesRow(
  fields: usize,
  edges: usize,
  plates: usize,
  warps: usize,
  stains: usize,
  flakes: usize,
  scars: usize,
  depth: f32,
  ringDepth: f32,
  ringsATexel: f32,
  lichenFrom: f32,
  scarFrom: f32,
  first: i32,
  count: i32,
): void {
  const rugged = min<f32>(1, 2 * depth);
  for (let at = first; at < first + count; at++) {
    const flake = getFloat(flakes, at);
    const warp = getFloat(warps, at);
    const stain = getFloat(stains, at);
    const ring = ringDepth * unit(1 - 3 * zigzag(f32(at) * ringsATexel + 0.35 * warp));
    const out = FIELDS * at;
    setFloat(fields, out + SLOPE, (getFloat(edges, at) - 0.03 + 0.08 * flake) / (0.36 + 0.5 * max<f32>(warp, -0.4)));
    setFloat(fields, out + PLATE, getFloat(plates, at));
    setFloat(fields, out + HEIGHT, 0.07 * rugged * flake - 0.25 * ring);
    setFloat(fields, out + TONE, 128 * (1.06 + 0.25 * warp + 0.14 * rugged * flake) * (1 - 0.26 * ring));
    setFloat(fields, out + WARMTH, 0.65 * ring - 0.3 * rugged * flake + 0.55 * (0.5 - stain));
    setFloat(fields, out + LICHEN, stain - lichenFrom);
    setFloat(fields, out + SCAR, getFloat(scars, at) - scarFrom);
  }
}

function between(near: usize, next: usize, field: i32, part: f32): f32 {
  return getFloat(near, field) + (getFloat(next, field) - getFloat(near, field)) * part;
}

/** Lays the fine grain over the plates, which are at half the size, for one row of bark that is twice as tall as wide. Cracks cut each ridge into `blocks`. */
export function barkGrainRow(
  heights: usize,
  ink: usize,
  mask: usize,
  light: usize,
  surfaces: usize,
  fields: usize,
  ragged: usize,
  fibres: usize,
  lenticels: usize,
  depth: f32,
  dashes: f32,
  blocks: f32,
  width: i32,
  y: i32,
): void {
  const columns = width >> 1;
  const jitter = f32(width) / 110;
  const rugged = min<f32>(1, 2 * depth);
  const along = (blocks * f32(y)) / f32(width << 1);
  for (let x = 0, at = y * width; x < width; x++, at++) {
    const rag = getFloat(ragged, at);
    const fibre = getFloat(fibres, at);
    const lenticel = getFloat(lenticels, at);
    // Reading the broad patterns a little aside tears their edges.
    const place = (f32(x + width) + jitter * rag) * 0.5;
    const column = i32(place);
    const row = ((i32(f32(y + 2 * width) + jitter * fibre) >> 1) & (width - 1)) * columns;
    const near = fields + ((FIELDS * (row + (column & (columns - 1)))) << 2);
    const next = fields + ((FIELDS * (row + ((column + 1) & (columns - 1)))) << 2);
    const part = place - f32(column);
    const slope = unit(between(near, next, SLOPE, part) + 0.35 * rag + 0.2 * fibre);
    const phase: f32 = along + 9 * getFloat(near, PLATE) + 0.22 * rag + 1.5 * getFloat(near, HEIGHT);
    // The last block of the picture is the first of the next.
    const count = i32(nearest(phase - 0.5) + blocks) % i32(blocks);
    const block = zigzag(f32(count) * 0.381 + 5.3 * getFloat(near, PLATE)) - 0.5;
    const crack = unit(1 - 7 * zigzag(phase)) * unit(1.8 * lenticel - 0.1) * rugged;
    const ridge = slope * (2 - slope) * (1 - 0.75 * crack);
    const sunk = unit(depth * (1 - ridge));
    const pore: f32 = (1 - rugged) * unit(9 * (lenticel - 0.8 + 0.12 * dashes));
    const scar = unit(30 * (getFloat(near, SCAR) + 0.16 * fibre + 0.1 * rag + 0.14 * lenticel));
    const lichen: f32 = 0.7 * unit(9 * (getFloat(near, LICHEN) - 0.3 * sunk + 0.3 * rag + 0.3 * fibre));
    const rough: f32 = rugged + (1 - rugged) * scar;
    const relief: f32 = depth * ridge * (0.85 + 0.3 * block) + 0.12 * rough * fibre + 0.012 * (pore + rag);
    setFloat(heights, at, between(near, next, HEIGHT, part) + relief + (1 - rugged) * scar * (0.5 * rag - 0.04));
    const tone = between(near, next, TONE, part) * (1 + 0.22 * rugged * block * ridge) * (1 - 0.42 * sunk);
    const lit = tone * (1 + (0.2 + 0.6 * rough) * fibre - 0.2 * pore + scar * (0.3 + 1.6 * rag));
    store<u8>(light + at, i32(unit(lit / 255) * 255));
    const marked = lichen + scar + dashes * pore;
    const isMarked = marked >= 0.1;
    // The first ink blends with the marks, and the second with the inner bark.
    store<u8>(ink + at, i32(!isMarked));
    store<u8>(mask + at, i32(unit(select<f32>(marked, getFloat(near, WARMTH) + 0.9 * sunk, isMarked)) * 255));
    if ((x | y) & 1) continue;
    const open: f32 = 1 - 0.55 * sunk;
    const roughness: f32 = 0.62 + 0.26 * rough + 0.1 * sunk;
    setInt(surfaces, (y >> 1) * columns + (x >> 1), i32(open * 255) | (i32(roughness * 255) << 8));
  }
}
