import { clamp, smoothstep } from '../core/maths.js';

function potentialEvaporation(celsius: number): number {
  return clamp(330 + 48 * celsius, 60, 2000);
}

/** What the ground and its plants do not evaporate, in mm a year (Turc 1954, Pike 1964). */
export function runoffOf(rain: number, celsius: number): number {
  const wetness = rain / potentialEvaporation(celsius);
  return rain * Math.max(0.002, 1 - 1 / Math.sqrt(1 + wetness * wetness));
}

/** What open water loses beyond the rain on it, in mm a year. In deserts most of that seeps away. */
export function lakeLoss(rain: number, celsius: number): number {
  return 1.15 * potentialEvaporation(celsius) * (1 + 6 * smoothstep(500, 200, rain)) - rain;
}
