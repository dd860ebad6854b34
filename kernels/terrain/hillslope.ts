// Both processes move ground between pairs of neighbours, so they keep its mass. Inputs come padded.
import { add, all, get4, least, most, mul, set4, sub } from '../common/simd';

function creepFrom(heights: usize, rates: usize, at: i32, other: i32): v128 {
  return mul(sub(get4(heights, other), get4(heights, at)), least(get4(rates, other), get4(rates, at)));
}

/** Diffusion with the isotropic nine-point stencil. A rate is D dt / dx², at most 0.3. */
export function creep(out: usize, heights: usize, rates: usize, columns: i32, rows: i32): void {
  const stride = columns + 2;
  for (let row = 0; row < rows; row++) {
    for (let x = 0; x < columns; x += 4) {
      const at = (row + 1) * stride + x + 1;
      const sides = add(
        add(creepFrom(heights, rates, at, at - 1), creepFrom(heights, rates, at, at + 1)),
        add(creepFrom(heights, rates, at, at - stride), creepFrom(heights, rates, at, at + stride)),
      );
      const corners = add(
        add(creepFrom(heights, rates, at, at - stride - 1), creepFrom(heights, rates, at, at - stride + 1)),
        add(creepFrom(heights, rates, at, at + stride - 1), creepFrom(heights, rates, at, at + stride + 1)),
      );
      set4(out, row * columns + x, add(get4(heights, at), add(mul(sides, all(2.0 / 3)), mul(corners, all(1.0 / 6)))));
    }
  }
}

function slideFrom(heights: usize, rests: usize, at: i32, other: i32, run: f32): v128 {
  const rise = sub(get4(heights, other), get4(heights, at));
  const limit = mul(most(get4(rests, at), get4(rests, other)), all(run));
  return sub(rise, least(most(rise, f32x4.neg(limit)), limit));
}

/** Slides part of whatever stands steeper than `rests`, each cell's greatest stable rise per cell. */
export function slide(out: usize, heights: usize, rests: usize, columns: i32, rows: i32): void {
  const stride = columns + 2;
  for (let row = 0; row < rows; row++) {
    for (let x = 0; x < columns; x += 4) {
      const at = (row + 1) * stride + x + 1;
      const sides = add(
        add(slideFrom(heights, rests, at, at - 1, 1), slideFrom(heights, rests, at, at + 1, 1)),
        add(slideFrom(heights, rests, at, at - stride, 1), slideFrom(heights, rests, at, at + stride, 1)),
      );
      const corners = add(
        add(
          slideFrom(heights, rests, at, at - stride - 1, <f32>Math.SQRT2),
          slideFrom(heights, rests, at, at - stride + 1, <f32>Math.SQRT2),
        ),
        add(
          slideFrom(heights, rests, at, at + stride - 1, <f32>Math.SQRT2),
          slideFrom(heights, rests, at, at + stride + 1, <f32>Math.SQRT2),
        ),
      );
      set4(out, row * columns + x, add(get4(heights, at), add(mul(sides, all(0.15)), mul(corners, all(0.075)))));
    }
  }
}

/** The gradient's size by central differences, times `scale`. */
export function slopes(out: usize, heights: usize, columns: i32, rows: i32, scale: f32): void {
  const stride = columns + 2;
  for (let row = 0; row < rows; row++) {
    for (let x = 0; x < columns; x += 4) {
      const at = (row + 1) * stride + x + 1;
      const east = sub(get4(heights, at + 1), get4(heights, at - 1));
      const north = sub(get4(heights, at - stride), get4(heights, at + stride));
      set4(out, row * columns + x, mul(f32x4.sqrt(add(mul(east, east), mul(north, north))), all(scale / 2)));
    }
  }
}
