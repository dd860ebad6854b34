// The bare medium under the light that falls on it, found from the samples where nothing grows.
import { type GridShape, quantile } from '../core/grid.js';
import { clamp, exp, log, pow } from '../core/maths.js';
import { blur, resize } from '../core/resample.js';
import { LeastSquares, weighted } from './least-squares.js';
import { brightnessOf, type Planes } from './sampling.js';

/** The samples of a dish's survey that lie on its floor. */
export interface Floor extends GridShape {
  readonly samples: Int32Array;
}

export interface Medium {
  readonly colours: Planes;
  /** How far a bare sample typically lies from them. */
  readonly spread: number;
}

const CELL = 8;
const FITTED_SAMPLES = 1500;
/** Half a level of 8 bits. */
const LEAST_SPREAD = 0.002;
/** Keeps ratios of nearly black samples in bounds. */
const DARK = 0.02;

export function someOf<Values extends Int32Array | Float32Array>(values: Values, count: number): Values {
  const stride = Math.max(1, values.length / count);
  return values.slice(0, count).map((_, index) => values[Math.floor(index * stride)]) as Values;
}

function termsAt({ columns, rows }: GridShape, sample: number): number[] {
  const [x, y] = [(sample % columns) / columns - 0.5, Math.floor(sample / columns) / rows - 0.5];
  return [1, x, y, x * x, x * y, y * y];
}

function surfaceOf(
  [level, east, south, wide, skew, tall]: readonly number[],
  { columns, rows }: GridShape,
): Float32Array {
  const values = new Float32Array(columns * rows);
  for (let row = 0, i = 0; row < rows; row++) {
    const y = row / rows - 0.5;
    for (let column = 0; column < columns; column++, i++) {
      const x = column / columns - 0.5;
      values[i] = level + x * (east + x * wide + y * skew) + y * (south + y * tall);
    }
  }
  return values;
}

/** A gentle surface through the most even part of the floor: colonies vary more than the medium does. */
function evenSurface(colours: Planes, floor: Floor): Planes {
  const grey = brightnessOf(colours);
  const samples = Array.from(someOf(floor.samples, FITTED_SAMPLES), (at) => ({
    at,
    terms: termsAt(floor, at),
    gap: 0,
  }));
  const fitted = (values: Float32Array, chosen: typeof samples): number[] => {
    const fit = new LeastSquares(6);
    // Measured from a chosen sample, whatever the samples leave open stays level.
    const level = values[chosen[0].at];
    for (const { at, terms } of chosen) fit.add(terms, values[at] - level);
    return fit.solve().map((weight, term) => (term === 0 ? weight + level : weight));
  };
  samples.sort((a, b) => grey[a.at] - grey[b.at]);
  const third = Math.floor(samples.length / 3);
  const widths = samples.slice(third).map(({ at }, index) => grey[at] - grey[samples[index].at]);
  let weights = [grey[samples[widths.indexOf(Math.min(...widths)) + (third >> 1)].at]];
  let chosen = samples;
  for (const share of [0.35, 0.35, 0.4, 0.4, 0.45, 0.45]) {
    for (const sample of samples) sample.gap = Math.abs(grey[sample.at] - weighted(weights, sample.terms));
    chosen = samples.sort((a, b) => a.gap - b.gap).slice(0, Math.ceil(share * samples.length));
    weights = fitted(grey, chosen);
  }
  return colours.map((plane) => surfaceOf(fitted(plane, chosen), floor));
}

function gapsOf([red, green, blue]: Planes, [r, g, b]: Planes, samples: Int32Array): Float32Array {
  const gaps = new Float32Array(samples.length);
  for (let index = 0; index < samples.length; index++) {
    const i = samples[index];
    const dr = red[i] - r[i];
    const dg = green[i] - g[i];
    const db = blue[i] - b[i];
    gaps[index] = Math.sqrt((dr * dr + dg * dg + db * db) / 3);
  }
  return gaps;
}

function bareSamples(colours: Planes, medium: Planes, { samples }: Floor, tolerance: number): Int32Array {
  const gaps = gapsOf(colours, medium, samples);
  const bare = new Int32Array(samples.length);
  let count = 0;
  for (let index = 0; index < samples.length; index++) if (gaps[index] < tolerance) bare[count++] = samples[index];
  return bare.subarray(0, count);
}

/** Draws the medium towards the bare samples nearby; under colonies, towards those further off. */
function corrected(colours: Planes, medium: Planes, floor: Floor, bare: Int32Array): Planes {
  const [columns, rows] = [floor.columns, floor.rows].map((count) => Math.ceil(count / CELL) + 1);
  const [across, down] = [(columns - 1) / (floor.columns - 1), (rows - 1) / (floor.rows - 1)];
  const [counts, ...sums] = [0, 1, 2, 3].map(() => new Float32Array(columns * rows));
  for (let index = 0; index < bare.length; index++) {
    const i = bare[index];
    const row = (i / floor.columns) | 0;
    const cell = ((row * down + 0.5) | 0) * columns + (((i - row * floor.columns) * across + 0.5) | 0);
    counts[cell]++;
    for (let channel = 0; channel < 3; channel++) sums[channel][cell] += colours[channel][i] - medium[channel][i];
  }
  const [weights, ...shifts] = [counts, ...sums].map((data) => {
    const [near, far] = [0.7, 2.9].map((sigma) => blur({ columns, rows, data }, sigma).data);
    return near.map((value, cell) => value + 0.05 * far[cell]);
  });
  return shifts.map((shift, channel) => {
    const { data } = resize({ columns, rows, data: shift.map((sum, cell) => sum / (weights[cell] + 0.02)) }, floor);
    const before = medium[channel];
    for (let i = 0; i < data.length; i++) data[i] += before[i];
    return data;
  });
}

/** Takes in the bands that flickering lamps and rolling shutters leave along rows. */
function banded(colours: Planes, medium: Planes, { columns, rows }: Floor, bare: Int32Array): Planes {
  const result = medium.map((plane) => plane.slice());
  for (let row = 0, end = 0; row < rows; row++) {
    const start = end;
    while (end < bare.length && bare[end] < (row + 1) * columns) end++;
    for (let channel = 0; channel < 3 && end - start > columns / 5; channel++) {
      let sum = 0;
      for (let index = start; index < end; index++) sum += colours[channel][bare[index]] - medium[channel][bare[index]];
      for (let i = row * columns; i < (row + 1) * columns; i++) result[channel][i] += sum / (end - start);
    }
  }
  return result;
}

/** The medium of a picture that is seen for the first time, and may be overgrown in part. */
export function findMedium(colours: Planes, floor: Floor): Medium {
  const some = someOf(floor.samples, FITTED_SAMPLES);
  let medium = evenSurface(colours, floor);
  const spreadNow = (): number => Math.max(LEAST_SPREAD, 1.5 * quantile(gapsOf(colours, medium, some), 0.3));
  for (const improve of [banded, corrected, corrected, banded, corrected])
    medium = improve(colours, medium, floor, bareSamples(colours, medium, floor, 4 * spreadNow()));
  return { colours: medium, spread: spreadNow() };
}

/** The samples whose brightness has changed by the commonest likely ratio. None, in a dish that is all overgrown. */
function stillBare(now: Float32Array, before: Float32Array, samples: Int32Array): Int32Array {
  const [bins, width] = [101, 0.025];
  const binOf = (i: number): number =>
    Math.round(log((now[i] + DARK) / (Math.max(0, before[i]) + DARK)) / width) + (bins >> 1);
  const places = samples.map(binOf);
  const counts = new Float32Array(bins);
  for (const bin of places) counts[bin]++;
  const scores = counts.map((count, bin) => {
    const away = ((bin - (bins >> 1)) * width) / 0.3;
    return (count + (counts[bin - 1] ?? 0) + (counts[bin + 1] ?? 0)) * exp((-away * away) / 2);
  });
  const best = scores.indexOf(Math.max(...scores));
  return scores[best] < 0.025 * samples.length
    ? new Int32Array(0)
    : samples.filter((_, index) => Math.abs(places[index] - best) <= 2);
}

/** A known medium under a later frame's light, and how many times stronger that light is. */
export function followMedium(colours: Planes, known: Medium, floor: Floor): { medium: Planes; gain: number } {
  const bare = stillBare(brightnessOf(colours), brightnessOf(known.colours), someOf(floor.samples, FITTED_SAMPLES));
  if (bare.length === 0) return { medium: known.colours, gain: 1 };
  const meanOf = (plane: Float32Array): number => Math.max(0, bare.reduce((sum, i) => sum + plane[i], 0) / bare.length);
  const [now, before] = [colours, known.colours].map((planes) => planes.map(meanOf));
  let medium: Planes = known.colours.map((plane, channel) => {
    const ratio = (now[channel] + DARK) / (before[channel] + DARK);
    const lit = new Float32Array(plane.length);
    for (let i = 0; i < lit.length; i++) lit[i] = (plane[i] + DARK) * ratio - DARK;
    return lit;
  });
  const [light, earlier] = [now, before].map(([red, green, blue]) => (red + green + blue) / 3);
  const tolerance = 3 * known.spread;
  medium = corrected(colours, medium, floor, bareSamples(colours, medium, floor, tolerance + 0.04 * light + 0.005));
  medium = banded(colours, medium, floor, bareSamples(colours, medium, floor, tolerance + 0.005));
  medium = corrected(colours, medium, floor, bareSamples(colours, medium, floor, tolerance));
  // A black medium says little of the light.
  const gain = pow(clamp((light + 1e-3) / (earlier + 1e-3), 0.4, 2.5), clamp(earlier / 0.05, 0, 1));
  return { medium, gain };
}
