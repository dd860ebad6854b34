import type { Grid } from '../../core/grid.js';
import { cos, log, sin, TAU } from '../../core/maths.js';
import { series } from '../filters.js';
import { meanOf, type Summary, summarise } from './statistics.js';

/** Band k holds from 2^k up to 2^(k + 1) waves across a map. */
export const FREQUENCY_BANDS = 5;

/** Each band's share of a square map's variance in m², under a Hann window. */
export function bandPowers({ columns: side, data }: Grid): number[] {
  const window = series(side).map((i) => 1 - cos((TAU * (i + 0.5)) / side));
  const [cosines, sines] = [cos, sin].map((wave) => Float64Array.from(series(side), (i) => wave((TAU * i) / side)));
  const mean = meanOf(data);
  const powers: number[] = Array(FREQUENCY_BANDS).fill(0);
  const [real, imaginary] = [new Float64Array(side), new Float64Array(side)];
  // The other half of the plane mirrors this one.
  for (let u = 0; u < side / 2; u++) {
    real.fill(0);
    imaginary.fill(0);
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) {
        const value = (data[y * side + x] - mean) * window[x] * window[y];
        real[y] += value * cosines[(u * x) % side];
        imaginary[y] += value * sines[(u * x) % side];
      }
    }
    for (let v = 0; v < side; v++) {
      const waves = Math.min(v, side - v);
      const band = 31 - Math.clz32(Math.sqrt(u * u + waves * waves));
      if (band < 0 || band >= FREQUENCY_BANDS) continue;
      let [a, b] = [0, 0];
      for (let y = 0; y < side; y++) {
        a += real[y] * cosines[(v * y) % side] - imaginary[y] * sines[(v * y) % side];
        b += real[y] * sines[(v * y) % side] + imaginary[y] * cosines[(v * y) % side];
      }
      powers[band] += (u === 0 ? 1 : 2) * (a * a + b * b);
    }
  }
  const windowPower = side * window.reduce((sum, weight) => sum + weight * weight, 0);
  return powers.map((power) => power / (windowPower * windowPower));
}

/** By band, in decibels of 1 m². The deviation shows at which sizes the maps differ most from each other. */
export function spectrumOf(maps: readonly Grid[]): Summary[] {
  const powers = maps.map(bandPowers);
  return series(FREQUENCY_BANDS).map((band) =>
    summarise(powers.map((own) => (10 * log(own[band] + 1e-9)) / Math.LN10)),
  );
}

/** The root mean square of the bands' gaps, in decibels. */
export function spectrumGap(first: readonly Summary[], second: readonly Summary[]): number {
  return Math.sqrt(meanOf(first.map(({ mean }, band) => (mean - second[band].mean) * (mean - second[band].mean))));
}
