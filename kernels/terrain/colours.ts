// The colours of paint layers, four samples at a time. They are sRGB, from 0 to 255, in planes `pitch` bytes apart.
import { add, all, get4, getBytes, mix, mul, ramp, saturate, set4, sub, toInts } from '../common/simd';

/** One paint layer. Its colours are red, green and blue. */
@unmanaged
class Layer {
  /** The address of a byte for each sample, or 0 if it covers all. */
  weights: usize;
  /** Whether it has just its own colour. */
  isPlain: u32;
  /** The addresses of its ramp's colours and of each sample's position on it, or 0 for one colour. */
  palette: usize;
  positions: usize;
  isRepeated: u32;
  tint: f32;
  /** 1 if it takes the colour of a bare biome. */
  stain: f32;
  red: f32;
  green: f32;
  blue: f32;
  dryRed: f32;
  dryGreen: f32;
  dryBlue: f32;
}

function entryAt(palette: usize, entries: v128): v128 {
  const first = v128.load32_zero(palette + i32x4.extract_lane(entries, 0));
  const second = v128.load32_lane(palette + i32x4.extract_lane(entries, 1), first, 1);
  const third = v128.load32_lane(palette + i32x4.extract_lane(entries, 2), second, 2);
  return v128.load32_lane(palette + i32x4.extract_lane(entries, 3), third, 3);
}

function channelOf(packed: v128, index: i32): v128 {
  return f32x4.convert_i32x4_s(v128.and(i32x4.shr_u(packed, 8 * index), i32x4.splat(255)));
}

/**
 * Mixes `layerCount` layers by their weights. `biome` has five planes: the biome's colour, its share that is bare, and dryness.
 * `usual` is the biome colour at which a tinted layer has its own, and `steps` the entries of a palette.
 */
export function mixLayerColours(
  out: usize,
  pitch: i32,
  layers: usize,
  layerCount: i32,
  biome: usize,
  usual: usize,
  steps: i32,
  count: i32,
): void {
  for (let i = 0; i < count; i += 4) {
    const biomeRed = get4(biome, i);
    const biomeGreen = get4(biome + pitch, i);
    const biomeBlue = get4(biome + 2 * pitch, i);
    const bare = get4(biome + 3 * pitch, i);
    const dryness = get4(biome + 4 * pitch, i);
    let sumRed = all(0);
    let sumGreen = all(0);
    let sumBlue = all(0);
    for (let index = 0; index < layerCount; index++) {
      const layer = changetype<Layer>(layers + index * offsetof<Layer>());
      if (layer.weights !== 0 && load<u32>(layer.weights + i) === 0) continue;
      const weight =
        layer.weights === 0 ? all(1) : mul(f32x4.convert_i32x4_s(getBytes(layer.weights, i)), all(1.0 / 255));
      let red = all(layer.red);
      let green = all(layer.green);
      let blue = all(layer.blue);
      if (layer.isPlain) {
        sumRed = add(sumRed, mul(red, weight));
        sumGreen = add(sumGreen, mul(green, weight));
        sumBlue = add(sumBlue, mul(blue, weight));
        continue;
      }
      if (layer.palette !== 0) {
        const position = get4(layer.positions, i);
        const along = layer.isRepeated ? sub(position, f32x4.floor(position)) : position;
        // With zero first, a NaN in a lane past the end becomes zero, not a wild address.
        const step = toInts(mul(saturate(f32x4.pmax(all(0), along)), all(<f32>(steps - 1))));
        const packed = entryAt(layer.palette, i32x4.mul(step, i32x4.splat(3)));
        red = channelOf(packed, 0);
        green = channelOf(packed, 1);
        blue = channelOf(packed, 2);
      }
      const tint = all(layer.tint);
      const stain = mul(bare, all(layer.stain));
      red = add(
        add(red, mul(all(layer.dryRed - layer.red), dryness)),
        mul(tint, sub(biomeRed, v128.load32_splat(usual))),
      );
      green = add(
        add(green, mul(all(layer.dryGreen - layer.green), dryness)),
        mul(tint, sub(biomeGreen, v128.load32_splat(usual, 4))),
      );
      blue = add(
        add(blue, mul(all(layer.dryBlue - layer.blue), dryness)),
        mul(tint, sub(biomeBlue, v128.load32_splat(usual, 8))),
      );
      sumRed = add(sumRed, mul(mix(red, biomeRed, stain), weight));
      sumGreen = add(sumGreen, mul(mix(green, biomeGreen, stain), weight));
      sumBlue = add(sumBlue, mul(mix(blue, biomeBlue, stain), weight));
    }
    set4(out, i, sumRed);
    set4(out + pitch, i, sumGreen);
    set4(out + 2 * pitch, i, sumBlue);
  }
}

function toByte(plane: usize, i: i32): v128 {
  return toInts(f32x4.pmin(f32x4.pmax(all(0), get4(plane, i)), all(255)));
}

/** Rounds three planes to interleaved bytes. */
export function packColours(out: usize, red: usize, green: usize, blue: usize, count: i32): void {
  for (let i = 0; i < count; i += 4) {
    const packed = v128.or(toByte(red, i), v128.or(i32x4.shl(toByte(green, i), 8), i32x4.shl(toByte(blue, i), 16)));
    v128.store(out + 3 * i, i8x16.shuffle(packed, packed, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 3, 3, 3));
  }
}

/** How far each sample is a hot desert, from 0 to 1. */
export function findDryness(out: usize, temperature: usize, rain: usize, count: i32): void {
  for (let i = 0; i < count; i += 4)
    set4(out, i, mul(ramp(get4(rain, i), 650, 250), ramp(get4(temperature, i), 2, 12)));
}
