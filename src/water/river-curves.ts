import { random } from '../core/hash.js';
import { cos, hypot, lerp, sin, smoothstep, TAU } from '../core/maths.js';

/** A line through the simulation grid, in columns and rows, with a width in cells at each point. */
export interface Curve {
  readonly xs: number[];
  readonly ys: number[];
  readonly widths: number[];
}

/** Averages each inner value with its neighbours, `passes` times. */
export function relax(values: number[], passes: number): void {
  for (let pass = 0; pass < passes; pass++) {
    let before = values[0];
    for (let i = 1; i < values.length - 1; i++) {
      const own = values[i];
      values[i] = (before + 2 * own + values[i + 1]) / 4;
      before = own;
    }
  }
}

/** Cuts every corner (Chaikin), which doubles the points and keeps the ends. */
export function roundCorners({ xs, ys, widths }: Curve): Curve {
  const cut = (values: number[]): number[] => {
    const result = [values[0]];
    for (let i = 0; i < values.length - 1; i++)
      result.push(lerp(values[i], values[i + 1], 0.25), lerp(values[i], values[i + 1], 0.75));
    result.push(values[values.length - 1]);
    return result;
  };
  return { xs: cut(xs), ys: cut(ys), widths: cut(widths) };
}

/** Real meanders repeat every 10 to 14 widths (Leopold and Wolman 1960). */
const WIDTHS_PER_BEND = 12;
const LEAST_WAVELENGTH = 6;
const SWING = 0.21;

/** Swings the curve from side to side wherever the ground on both sides lies within `rise` metres a cell of its own. */
export function meander(
  curve: Curve,
  groundAt: (x: number, y: number) => number,
  rise: number,
  amount: number,
  seed: number,
): void {
  const { xs, ys, widths } = curve;
  const last = xs.length - 1;
  const [tangentX, tangentY, along, room] = [0, 1, 2, 3].map(() => new Array<number>(last + 1).fill(0));
  const wavelengths = widths.map((width) => Math.max(LEAST_WAVELENGTH, WIDTHS_PER_BEND * width));
  for (let i = 1; i <= last; i++) {
    along[i] = along[i - 1] + hypot(xs[i] - xs[i - 1], ys[i] - ys[i - 1]);
    const [back, ahead] = [Math.max(0, i - 4), Math.min(last, i + 4)];
    const length = hypot(xs[ahead] - xs[back], ys[ahead] - ys[back]) || 1;
    tangentX[i] = (xs[ahead] - xs[back]) / length;
    tangentY[i] = (ys[ahead] - ys[back]) / length;
    const reach = SWING * amount * wavelengths[i];
    const here = groundAt(xs[i], ys[i]);
    const banks = [-reach, reach].map((side) =>
      Math.abs(groundAt(xs[i] - side * tangentY[i], ys[i] + side * tangentX[i]) - here),
    );
    const fall = Math.abs(groundAt(xs[back], ys[back]) - groundAt(xs[ahead], ys[ahead])) / length;
    room[i] =
      smoothstep(rise, 0.3 * rise, Math.max(...banks) / (reach || 1)) * smoothstep(0.6 * rise, 0.2 * rise, fall);
  }
  relax(room, 8);
  let phase = random(seed, 0);
  const wander = (salt: number): number =>
    lerp(random(seed, Math.floor(phase), salt), random(seed, Math.floor(phase) + 1, salt), smoothstep(0, 1, phase % 1));
  for (let i = 1; i < last; i++) {
    phase += (along[i] - along[i - 1]) / wavelengths[i] / (0.55 + 2 * wander(1) * wander(3));
    const fromEnds = smoothstep(0, 0.6 * wavelengths[i], Math.min(along[i], along[last] - along[i]));
    const reach = SWING * amount * wavelengths[i] * room[i] * fromEnds * (0.3 + 0.9 * wander(2));
    // A slower swing carries the bends from one side of the floor to the other.
    const across = reach * (sin(TAU * phase) + 0.45 * sin(TAU * (0.29 * phase + random(seed, 4))));
    // Hurrying through each bend rounds it into a loop.
    const forward = -0.45 * reach * sin(TAU * phase) * cos(TAU * phase);
    xs[i] += forward * tangentX[i] - across * tangentY[i];
    ys[i] += forward * tangentY[i] + across * tangentX[i];
  }
}
