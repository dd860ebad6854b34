import {
  add,
  all,
  div,
  get4,
  getBytes,
  ints,
  least,
  length,
  most,
  mul,
  positive,
  ramp,
  saturate,
  sub,
  toInts,
} from '../common/simd';
import { lookUpWeights } from './chart';

/** The addresses of a run of samples' inputs. */
@unmanaged
class Ground {
  heights: usize;
  temperature: usize;
  rain: usize;
  soil: usize;
  sand: usize;
  gravel: usize;
  wetness: usize;
  patches: usize;
  speckle: usize;
  kinds: usize;
}

const SAND = 0;
const DIRT = 1;
const GRASS = 2;
const SCRUB = 3;
const FOREST = 4;
const GRAVEL = 5;
const ROCK = 6;
const SNOW = 7;

function weightOf(weights: usize, layer: i32): v128 {
  return v128.load(weights + (layer << 4));
}

function setWeight(weights: usize, layer: i32, value: v128): void {
  v128.store(weights + (layer << 4), value);
}

/** Turns the biome's shares of plants into patches: woods gather in hollows and on shaded slopes, and leave clearings. */
function growPatches(weights: usize, favour: v128): void {
  const forest = weightOf(weights, FOREST);
  const green = add(weightOf(weights, GRASS), weightOf(weights, SCRUB));
  const living = add(forest, green);
  const woods = mul(
    ramp(add(forest, mul(favour, least(mul(forest, all(2.5)), all(0.55)))), 0.32, 0.68),
    least(mul(living, all(1.1)), all(1)),
  );
  const open = div(sub(all(1), woods), most(sub(all(1), forest), all(1e-4)));
  const lush = saturate(add(div(weightOf(weights, GRASS), add(green, all(1e-6))), mul(favour, all(0.45))));
  for (let layer = 0; layer < 8; layer++) setWeight(weights, layer, mul(weightOf(weights, layer), open));
  setWeight(weights, GRASS, mul(mul(green, open), lush));
  setWeight(weights, SCRUB, mul(mul(green, open), sub(all(1), lush)));
  setWeight(weights, FOREST, add(woods, all(1e-6)));
}

/** Rounds running sums, so that the eight bytes of each sample add up to exactly 255. */
function storeBytes(out: usize, pitch: i32, weights: usize): void {
  let total = all(0);
  for (let layer = 0; layer < 8; layer++) total = add(total, weightOf(weights, layer));
  const scale = div(all(255), total);
  let sum = all(0);
  let before = ints(0);
  for (let layer = 0; layer < 8; layer++) {
    sum = add(sum, weightOf(weights, layer));
    const upTo = toInts(mul(sum, scale));
    const shorts = i16x8.narrow_i32x4_u(i32x4.sub(upTo, before), before);
    v128.store32_lane(out + layer * pitch, i8x16.narrow_i16x8_u(shorts, shorts), 0);
    before = upTo;
  }
}

/** Paints a block `columns` wide, but for its outer ring. Layers are `pitch` bytes apart; `weights` is 128 bytes of scratch. */
export function paint(
  out: usize,
  pitch: i32,
  inputs: usize,
  table: usize,
  weights: usize,
  columns: i32,
  count: i32,
  spacing: f32,
  snowLine: f32,
): void {
  const ground = changetype<Ground>(inputs);
  const heights = ground.heights;
  const one = all(1);
  for (let i = columns + 1; i < count - columns - 1; i += 4) {
    const kind = getBytes(ground.kinds, i);
    const underSea = i32x4.eq(kind, ints(1));
    if (i32x4.all_true(underSea)) {
      for (let layer = 0; layer < 8; layer++) store<i32>(out + layer * pitch + i, layer === SAND ? -1 : 0);
      continue;
    }
    const eastward = sub(get4(heights, i + 1), get4(heights, i - 1));
    const southward = sub(get4(heights, i + columns), get4(heights, i - columns));
    const around = add(
      add(get4(heights, i + 1), get4(heights, i - 1)),
      add(get4(heights, i + columns), get4(heights, i - columns)),
    );
    const hollow = least(most(mul(sub(around, mul(get4(heights, i), all(4))), all(1 / spacing)), all(-1.6)), all(0.6));
    const slope = mul(length(eastward, southward), all(0.5 / spacing));
    const shaded = least(most(mul(southward, all(0.5 / spacing)), all(-0.8)), all(0.8));
    const patch = get4(ground.patches, i);
    const speck = get4(ground.speckle, i);
    const damp = sub(get4(ground.wetness, i), all(0.3));
    const soil = get4(ground.soil, i);
    const temperature = add(get4(ground.temperature, i), sub(mul(add(patch, speck), all(0.55)), mul(shaded, all(1.1))));

    lookUpWeights(
      weights,
      table,
      temperature,
      mul(get4(ground.rain, i), add(one, add(mul(damp, all(0.7)), mul(speck, all(0.06))))),
    );
    const level = ramp(slope, 0.16, 0.02);
    growPatches(
      weights,
      add(
        add(add(mul(patch, all(0.62)), mul(speck, all(0.3))), add(mul(damp, all(0.9)), mul(hollow, all(0.5)))),
        sub(add(mul(shaded, all(0.3)), all(0.14)), mul(level, all(0.42))),
      ),
    );

    // Deep soil clings to steeper ground, and ribs of rock show before the hollows between them.
    const exposure = sub(
      add(slope, sub(mul(speck, all(0.1)), mul(hollow, all(0.7)))),
      mul(least(soil, all(0.9)), all(0.75)),
    );
    const rock = ramp(exposure, 0.62, 0.9);
    const wet = v128.and(i32x4.gt_u(kind, ints(1)), one);
    const sand = most(ramp(add(get4(ground.sand, i), mul(speck, all(0.12))), 0.3, 0.62), v128.and(underSea, one));
    const gravel = most(
      most(
        ramp(add(get4(ground.gravel, i), mul(speck, all(0.25))), 0.4, 0.9),
        mul(ramp(exposure, 0.45, 0.75), all(0.7)),
      ),
      mul(wet, all(0.7)),
    );
    const chill = sub(sub(all(snowLine), temperature), sub(mul(slope, all(1.5)), mul(hollow, all(4))));
    const snow = v128.and(i32x4.eq(kind, ints(0)), mul(ramp(chill, -0.9, 0.5), ramp(exposure, 1.4, 1)));

    const bare = v128.andnot(mul(rock, sub(one, snow)), underSea);
    const sandy = mul(sand, sub(sub(one, snow), bare));
    const stony = mul(gravel, sub(sub(sub(one, snow), bare), sandy));
    const rest = positive(sub(sub(sub(sub(one, snow), bare), sandy), stony));
    const alive = mul(rest, sub(one, wet));
    // Sand lies only on gentle ground; elsewhere the biome's share of it is bare earth.
    const blownOff = mul(weightOf(weights, SAND), ramp(slope, 0.08, 0.3));
    setWeight(weights, SAND, sub(weightOf(weights, SAND), blownOff));
    setWeight(weights, DIRT, add(weightOf(weights, DIRT), blownOff));
    for (let layer = 0; layer < 8; layer++) setWeight(weights, layer, mul(weightOf(weights, layer), alive));
    setWeight(weights, SAND, add(weightOf(weights, SAND), sandy));
    setWeight(weights, DIRT, add(weightOf(weights, DIRT), mul(rest, wet)));
    setWeight(weights, GRAVEL, add(weightOf(weights, GRAVEL), stony));
    setWeight(weights, ROCK, add(weightOf(weights, ROCK), bare));
    setWeight(weights, SNOW, add(weightOf(weights, SNOW), snow));
    storeBytes(out + i, pitch, weights);
  }
}
