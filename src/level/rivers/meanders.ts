import { distance, type Point } from '../../core/geometry.js';
import { random } from '../../core/hash.js';
import { clamp, sin, smoothstep, TAU } from '../../core/maths.js';
import { sizeOf, type Window } from '../../core/window.js';
import { curveThrough } from '../roads/curve.js';
import { PlaceIndex } from '../roads/place-index.js';

/** A bend to each side is this many widths long, and at least this many cells of the simulation grid. */
const WAVELENGTH = 16;
const STEPS = 16;
/** Each wave's length and height, in wavelengths. Their lengths have no common measure, so no bend repeats. */
const WAVES = [
  [1, 0.07],
  [1.73, 0.1],
  [4.1, 0.2],
];

/** A curve through the points that winds between them. It does not depend on the seed, since it was drawn. */
export function meandering(points: readonly Point[], width: number, amount: number, window: Window): readonly Point[] {
  if (amount === 0) return points;
  const size = sizeOf(window);
  const wavelength = WAVELENGTH * Math.max(width, window.spacing);
  const curve = curveThrough(points, wavelength / STEPS);
  const given = new PlaceIndex(points, wavelength);
  const phases = WAVES.map((_, wave) => random(Math.round(points[0][0] + points[0][1]), wave));
  return curve.map((at, i): Point => {
    const [before, after] = [curve[i - 1] ?? at, curve[i + 1] ?? at];
    const nearest = given.nearest(at);
    const free = nearest ? distance(at, nearest) : wavelength;
    const swing = WAVES.reduce(
      (sum, [length, height], wave) => sum + height * sin(TAU * (i / STEPS / length + phases[wave])),
      0,
    );
    const aside = (amount * wavelength * swing * smoothstep(0, wavelength, free)) / (distance(before, after) || 1);
    return [
      clamp(at[0] - aside * (after[1] - before[1]), 0, size[0]),
      clamp(at[1] + aside * (after[0] - before[0]), 0, size[1]),
    ];
  });
}
