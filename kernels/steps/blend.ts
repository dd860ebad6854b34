import { add, all, get4, least, most, mul, positive, set4, square, sub } from '../common/simd';

// In the order of BLEND_NAMES in src/terrain/base.ts.
const ADD = 0;
const SUBTRACT = 1;
const MULTIPLY = 2;
const MAX = 3;
const MIN = 4;

function blended(under: v128, over: v128, mode: i32, fillet: f32): v128 {
  if (mode === ADD) return add(under, over);
  if (mode === SUBTRACT) return sub(under, over);
  if (mode === MULTIPLY) return mul(under, over);
  if (mode !== MAX && mode !== MIN) return over;
  const rounding =
    fillet > 0 ? mul(square(positive(sub(all(fillet), f32x4.abs(sub(under, over))))), all(0.25 / fillet)) : all(0);
  return mode === MAX ? add(most(under, over), rounding) : sub(least(under, over), rounding);
}

/** Joins `layer * scale + offset` to the ground, by `weights` unless that is 0. A weight of 1 leaves none of the old ground. */
export function blendLayer(
  ground: usize,
  layer: usize,
  weights: usize,
  count: i32,
  mode: i32,
  scale: f32,
  offset: f32,
  fillet: f32,
): void {
  for (let i = 0; i < count; i += 4) {
    const under = get4(ground, i);
    const joined = blended(under, add(mul(get4(layer, i), all(scale)), all(offset)), mode, fillet);
    const weight = weights ? get4(weights, i) : all(1);
    set4(ground, i, add(mul(under, sub(all(1), weight)), mul(joined, weight)));
  }
}
