import { cos, sin, TAU } from '../../core/maths.js';

const circles: Float64Array[] = [];

/** The sine and cosine at each corner of a ring, with the first repeated at the end. */
export function circleOf(sides: number): Float64Array {
  circles[sides] ??= new Float64Array(2 * sides + 2);
  const circle = circles[sides];
  if (circle[1] === 1) return circle;
  for (let side = 0; side <= sides; side++) {
    circle[2 * side] = sin((TAU * (side % sides)) / sides);
    circle[2 * side + 1] = cos((TAU * (side % sides)) / sides);
  }
  return circle;
}
