// Colours and light for map.png, four pixels at a time. Colours run from 0 to 255.
import {
  add,
  all,
  choose,
  div,
  get4,
  getBytes,
  ints,
  least,
  mix,
  most,
  mul,
  positive,
  ramp,
  root,
  square,
  sub,
  toInts,
} from '../common/simd';

/** Addresses. The first three have rows `stride` apart and start a row early; the rest are the size of the picture. */
@unmanaged
class Inputs {
  heights: usize;
  water: usize;
  kinds: usize;
  shadow: usize;
  sky: usize;
  offshore: usize;
  dips: usize;
  rivers: usize;
  /** The weights of those layers whose colour the map varies. */
  forest: usize;
  gravel: usize;
  rock: usize;
  dryness: usize;
  /** Three planes of the ground's colour, and the bytes from one to the next. */
  colours: usize;
  pitch: i32;
  /** Written: a byte a pixel, 128 for level ground in the sun. */
  brightness: usize;
}

@unmanaged
class Settings {
  spacing: f32;
  scale: f32;
  softness: f32;
  sunRise: f32;
  /** The colour of the bed that shows through shallow water. */
  bedRed: f32;
  bedGreen: f32;
  bedBlue: f32;
}

const SHALLOWS = memory.data<f32>([92, 178, 182]);
const SHELF = memory.data<f32>([40, 120, 158]);
const DEEP = memory.data<f32>([19, 56, 104]);
const RIVER = memory.data<f32>([70, 142, 182]);
const SUNLIGHT = memory.data<f32>([1.06, 1, 0.88]);
const SKYLIGHT = memory.data<f32>([0.3, 0.35, 0.44]);

function band(colour: usize, index: i32): v128 {
  return v128.load32_splat(colour + (index << 2));
}

function weight(layer: usize, i: i32): v128 {
  return mul(f32x4.convert_i32x4_s(getBytes(layer, i)), all(1.0 / 255));
}

/** From -0.5 to 0.5. */
function scatter(key: v128): v128 {
  const hash = i32x4.mul(key, ints(0x7feb352d));
  return mul(
    f32x4.convert_i32x4_s(i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 15)), ints(0x846ca68b))),
    all(1 / 4294967296.0),
  );
}

function toByte(value: v128, index: i32): v128 {
  return i32x4.shl(toInts(least(positive(value), all(255))), 8 * index);
}

/** `depth` is in units of the valley scale; `relief` is how much brighter than level the bed is lit. */
function waterColour(depth: v128, isSea: v128, relief: v128, unshadowed: v128, bed: usize): v128 {
  const deepening = choose(
    isSea,
    div(depth, add(depth, all(0.012))),
    add(all(0.6), div(mul(depth, all(0.4)), add(depth, all(0.004)))),
  );
  const deep = div(square(depth), add(square(depth), choose(isSea, all(0.016), all(0.002))));
  const light = add(add(all(0.86), mul(unshadowed, all(0.14))), mul(mul(relief, all(0.3)), sub(all(1), deep)));
  const clear = mul(ramp(deepening, 0.3, 0), all(0.55));
  let packed = ints(0);
  for (let i = 0; i < 3; i++) {
    const near = mix(band(SHALLOWS, i), band(SHELF, i), deepening);
    packed = v128.or(packed, toByte(mul(mix(mix(near, band(DEEP, i), deep), band(bed, i), clear), light), i));
  }
  return packed;
}

function landColour(
  inputs: Inputs,
  settings: Settings,
  at: i32,
  top: v128,
  sun: v128,
  ambient: v128,
  grain: v128,
): v128 {
  const bed = toInts(mul(add(top, get4(inputs.dips, at)), all(1 / (0.028 * settings.scale))));
  const beds = mul(scatter(bed), add(all(0.08), mul(get4(inputs.dryness, at), all(0.2))));
  const stony = add(weight(inputs.rock, at), mul(weight(inputs.gravel, at), all(0.4)));
  const shade = add(all(1), add(mul(stony, beds), mul(weight(inputs.forest, at), mul(grain, all(0.27)))));
  const bright = toByte(mul(root(add(sun, mul(ambient, band(SKYLIGHT, 1)))), all(128)), 0);
  v128.store32_lane(
    inputs.brightness + at,
    i8x16.shuffle(bright, bright, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
    0,
  );
  let packed = ints(0);
  for (let i = 0; i < 3; i++) {
    const colour = mul(get4(inputs.colours + i * inputs.pitch, at), shade);
    // Light adds up linearly, and a square root is close enough to the screen's curve.
    const light = root(add(mul(sun, band(SUNLIGHT, i)), mul(ambient, band(SKYLIGHT, i))));
    const river = mul(band(RIVER, i), mix(all(1), light, all(0.5)));
    packed = v128.or(packed, toByte(mix(mul(colour, mul(light, all(1.06))), river, get4(inputs.rivers, at)), i));
  }
  return packed;
}

export function drawMap(
  out: usize,
  inputsAddress: usize,
  settingsAddress: usize,
  columns: i32,
  rows: i32,
  stride: i32,
  west: i32,
  north: i32,
): void {
  const inputs = changetype<Inputs>(inputsAddress);
  const settings = changetype<Settings>(settingsAddress);
  const heights = inputs.heights;
  const bed = settingsAddress + offsetof<Settings>('bedRed');
  const level: f32 = 1 / sqrt<f32>(1 + settings.sunRise * settings.sunRise);
  const sunUp = all(settings.sunRise * level);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column += 4) {
      const at = row * columns + column;
      const wide = (row + 1) * stride + column;
      const kind = getBytes(inputs.kinds, wide);
      const isSea = i32x4.eq(kind, ints(1));
      const isStill = v128.or(isSea, i32x4.eq(kind, ints(2)));
      const top = choose(isStill, get4(inputs.water, wide), get4(heights, wide));
      const unshadowed = ramp(sub(get4(inputs.shadow, at), top), settings.softness, -0.4 * settings.softness);
      const eastward = mul(sub(get4(heights, wide + 1), get4(heights, wide - 1)), all(0.5 / settings.spacing));
      const northward = mul(
        sub(get4(heights, wide - stride), get4(heights, wide + stride)),
        all(0.5 / settings.spacing),
      );
      // Gentle slopes are lit as if steeper and steep ones as if gentler, so that both show their shape.
      const steepness = add(square(eastward), square(northward));
      const boost = add(all(0.62), div(all(0.1), add(steepness, all(0.06))));
      const upright = div(all(1), root(add(all(1), mul(steepness, square(boost)))));
      const aside = mul(mul(sub(eastward, northward), boost), mul(upright, all(<f32>Math.SQRT1_2 * level)));
      const facing = add(aside, mul(sunUp, upright));

      let packed = ints(0);
      if (!i32x4.all_true(isStill)) {
        // The curve keeps contrast among sunlit slopes, and some light from the sun's side keeps shadowed ones readable.
        const sun = mul(
          mul(positive(facing), add(all(0.55), mul(facing, all(0.75)))),
          add(all(0.3), mul(unshadowed, all(0.7))),
        );
        const ambient = mul(
          add(all(0.3), mul(get4(inputs.sky, at), all(0.85))),
          most(add(add(all(0.62), mul(upright, all(0.38))), mul(aside, all(0.55))), all(0.1)),
        );
        const around = add(
          add(get4(heights, wide + 1), get4(heights, wide - 1)),
          add(get4(heights, wide - stride), get4(heights, wide + stride)),
        );
        const rib = mul(sub(mul(get4(heights, wide), all(4)), around), all(1 / settings.spacing));
        // Ribs catch more light than hollows, and a glance from the north-east shows the slopes that face the sun squarely.
        const modelling = most(
          add(
            add(all(1), least(mul(rib, all(0.55)), all(0.35))),
            mul(mul(add(eastward, northward), upright), all(-0.2)),
          ),
          all(0.4),
        );
        const grain = scatter(i32x4.add(ints(west + column + (north - row) * 92821), i32x4(0, 1, 2, 3)));
        packed = landColour(inputs, settings, at, top, mul(sun, modelling), mul(ambient, modelling), grain);
      }
      if (v128.any_true(isStill)) {
        // An elevation model gives water no depth, so distance from the shore stands in for it.
        const recorded = sub(top, get4(heights, wide));
        const guessed = mul(ramp(get4(inputs.offshore, at), 0.42, 1.25), all(0.16));
        const depth = choose(
          f32x4.gt(get4(inputs.offshore, at), all(0)),
          guessed,
          mul(recorded, all(1 / settings.scale)),
        );
        packed = choose(isStill, waterColour(depth, isSea, sub(facing, sunUp), unshadowed, bed), packed);
      }
      v128.store(out + 3 * at, i8x16.shuffle(packed, packed, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 3, 3, 3));
    }
  }
}
